// Machines: each has a network namespace and a clock, and some have a disk.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { prepareClocks } from './clock.ts';
import { newDisk } from './disk.ts';
import { startNetwork } from './network.ts';

export async function prepareHosts(run) {
  const [network, newClock] = await Promise.all([startNetwork(run), prepareClocks(run.directory)]);

  async function newHost(name, { hasDisk = false } = {}) {
    const children = new Set();
    const [address, clock] = [network.nextAddress(), newClock(name)];
    const disk = hasDisk ? await newDisk(run, join(run.directory, name)) : undefined;
    const host = {
      name,
      address,
      clock,
      disk,
      directory: disk?.path,
      spawn(program, args, options) {
        const env = { ...(options.env ?? process.env), ...clock.env };
        const child = spawn('nsenter', [`--net=/run/netns/${name}`, program, ...args], { ...options, env });
        children.add(child.on('exit', () => children.delete(child)));
        return child;
      },
      /** Its peers are told nothing: the cable goes first, and so no connection is closed. */
      async powerOff() {
        await network.unplug(host);
        await Promise.all([...children].map((child) => (child.kill('SIGKILL'), once(child, 'exit'))));
        await disk?.losePower();
      },
      powerOn: () => network.plug(host),
    };
    await host.powerOn();
    return host;
  }
  return { network, newHost };
}
