// Runs the built `flotilla` command.
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { apisIn } from './api.ts';
import { grpcClient } from './grpc.ts';
import { localhost } from './localhost.ts';

export const COMMAND = fileURLToPath(new URL('../../dist/flotilla.mjs', import.meta.url));

export function temporaryDirectory() {
  const path = mkdtempSync(join(tmpdir(), 'flotilla-test-'));
  return { path, remove: () => rmSync(path, { recursive: true, force: true }) };
}

export function flotilla(args, env, nodeFlags = [], command = COMMAND, host = localhost) {
  const child = host.spawn(process.execPath, [...nodeFlags, command, ...args.map(String)], {
    env: { ...process.env, ...env },
  });
  const exit = once(child, 'close').then(([code]) => code);
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (data) => (output += data));
  return {
    pid: child.pid,
    exit,
    output: () => output,
    /** Resolves once it has printed this. */
    printed: (pattern) =>
      new Promise((resolve, reject) => {
        const check = () => pattern.test(output) && resolve(pattern.exec(output));
        for (const stream of [child.stdout, child.stderr]) stream.on('data', check);
        check();
        void exit.then(() => reject(new Error(`flotilla ${args.join(' ')} exited:\n${output}`)));
      }),
    stop(signal = 'SIGTERM') {
      child.kill(signal);
      return exit;
    },
  };
}

/** `flotilla up`, on ports that the system picks. */
export async function up(dataDir, args = [], env = {}, nodeFlags = [], command = COMMAND) {
  const process = flotilla(
    ['up', '--data-dir', dataDir, '--port', 0, '--grpc-port', 0, ...args],
    env,
    nodeFlags,
    command,
  );
  const [, grpcPort] = await process.printed(/gRPC.* 127.0.0.1:(\d+)[^]*Try/);
  const control = apisIn(join(dataDir, 'kubeconfig')).flotilla;
  const scheduler = grpcClient('Scheduler', grpcPort, control);
  return {
    ...process,
    control,
    grpcPort,
    dataDir,
    consoleLink: /Console +(\S+)/.exec(process.output())[1],
    /** Another command, against this control plane. */
    async run(...args) {
      const client = flotilla(args, { KUBECONFIG: join(dataDir, 'kubeconfig') }, [], command);
      return [await client.exit, client.output().trim()];
    },
    schedule: (request) => scheduler.call('Schedule', request),
    redisPid: () => Number(readFileSync(join(dataDir, 'redis/redis.pid'), 'utf8')),
  };
}

/** `flotilla up --demo` in a directory that `dispose` removes. */
export async function demo(...args) {
  const directory = temporaryDirectory();
  const running = await up(directory.path, ['--demo', ...args]);
  const members = apisIn(join(directory.path, 'members.kubeconfig'));
  return { ...running, members, dispose: () => running.stop().then(directory.remove) };
}
