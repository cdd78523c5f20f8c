// The lifetime of a run, which owns its processes and its directory of logs.
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Scope } from '@flotilla/base';

export function newRun() {
  const scope = new Scope();
  const undos = [];
  let fail;
  const failure = new Promise((_, reject) => (fail = reject));
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => fail(`Stopped by ${signal}.`));
  // These would otherwise end this process, and leave its children running.
  process.on('uncaughtException', fail);
  return {
    directory: mkdtempSync(join(tmpdir(), 'flotilla-chaos-')),
    signal: scope.signal,
    /** Rejects on a signal, or when a task fails. */
    failure,
    spawn: (task) => void task.catch(fail),
    defer: (undo) => void undos.push(undo),
    async end() {
      scope.end();
      while (undos.length > 0) await Promise.resolve().then(undos.pop()).catch(console.error);
    },
  };
}
