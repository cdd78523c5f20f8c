// Holds packets back. netem would do, but not every kernel has it.
import { spawn } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { until } from '../../support/until.ts';
import { command } from './command.ts';

export const DELAY_DEVICE = 'delay';
/** Where an IPv4 header has them. */
const [SOURCE, DESTINATION] = [12, 16];
const addressAt = (packet, offset) => packet.subarray(offset, offset + 4).join('.');

/** What is routed to the device comes out of it again, after `delayOf(source, destination)` milliseconds. */
export async function startDelayLine({ defer }, delayOf) {
  const socket = createSocket({ type: 'udp4', recvBufferSize: 1 << 22 }).unref();
  socket.on('message', (packet, { port }) => {
    const delayMs = delayOf(addressAt(packet, SOURCE), addressAt(packet, DESTINATION));
    setTimeout(() => socket.send(packet, port), delayMs);
  });
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  const ends = [`TUN,tun-name=${DELAY_DEVICE},iff-no-pi`, `UDP4:127.0.0.1:${socket.address().port}`];
  const socat = spawn('socat', ends, { stdio: 'ignore' });
  defer(() => socat.kill());
  await until('the delay line is up', () => command('ip', 'link', 'set', DELAY_DEVICE, 'up').then(() => true));
}
