import { once } from 'node:events';
import { Scope } from '@flotilla/base';

export interface Lifetime {
  /** Aborts when the process is asked to stop. */
  readonly signal: AbortSignal;
  /** Registers something to undo. The last is undone first. */
  readonly defer: (undo: () => unknown) => void;
}

/** Starts a server, runs it until the process is asked to stop, and undoes all that was set up, also after a failure. */
export async function runUntilStopped(start: (lifetime: Lifetime) => Promise<void>): Promise<void> {
  const scope = new Scope();
  const undos: (() => unknown)[] = [];
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, scope.end);
  const stopped = once(scope.signal, 'abort');
  async function undoAll() {
    for (let undo = undos.pop(); undo; undo = undos.pop()) await undo();
  }

  const starting = start({ signal: scope.signal, defer: (undo) => undos.push(undo) });
  try {
    await Promise.race([starting, stopped]);
    await stopped;
  } finally {
    // Undoing interrupts a start that is still under way, which may set up a little more before it notices.
    await undoAll();
    await starting.catch(() => undefined);
    await undoAll();
  }
}
