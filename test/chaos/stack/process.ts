// A `flotilla` process on a host of its own, with a supervisor.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { COMMAND, flotilla } from '../../support/flotilla.ts';
import { until } from '../../support/until.ts';

/** Docker's default. */
const GRACE_PERIOD_MS = 10_000;

/** It has started once it prints `started`. */
export function supervise({ directory, defer, signal }, host, args, env, started) {
  const { name } = host;
  let running;
  let isMeantToRun = false;

  async function launch() {
    signal.throwIfAborted();
    const { exit, output, printed } = (running = flotilla(args, env, [], supervised.command, host));
    void exit.then((code) => {
      appendFileSync(join(directory, `${name}.log`), output());
      if (!isMeantToRun) return;
      supervised.crashes.push({ problem: 'a process ended by itself', name, code, log: output().slice(-2000) });
    });
    return printed(started);
  }

  const supervised = {
    name,
    host,
    /** The build that it runs from its next start. */
    command: COMMAND,
    crashes: [],
    pid: () => running.pid,
    /** It tries again, since a service does not start while Redis is down. */
    async start() {
      await until(`${name} starts`, launch, { intervalMs: 1000 });
      isMeantToRun = true;
    },
    async kill() {
      isMeantToRun = false;
      await running?.stop('SIGKILL');
    },
    /** Resolves to its exit status, which is null if it had to be killed. */
    stop() {
      isMeantToRun = false;
      const timer = setTimeout(supervised.kill, GRACE_PERIOD_MS);
      return running.stop('SIGTERM').finally(() => clearTimeout(timer));
    },
    powerOff: () => ((isMeantToRun = false), host.powerOff().then(() => running.exit)),
    powerOn: () => host.powerOn().then(supervised.start),
    pause: () => void running.stop('SIGSTOP'),
    resume: () => void running.stop('SIGCONT'),
  };
  defer(supervised.kill);
  return supervised;
}
