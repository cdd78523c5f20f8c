import { setMaxListeners } from 'node:events';
import { onAbort } from './abort.ts';
import type { Clock } from './environment.ts';

/** Node would otherwise make one, with its stack, for each scope that ends. */
const ENDED = new DOMException('This operation was aborted', 'AbortError');

/**
 * A signal that aborts with its parent, or sooner. Unlike `AbortSignal.any`, which leaks on Node 20, an ended scope
 * leaves nothing behind on a long-lived parent.
 */
export class Scope {
  readonly #controller = new AbortController();
  readonly signal = this.#controller.signal;
  readonly #leaveParent?: () => void;

  constructor(parent?: AbortSignal) {
    setMaxListeners(0, this.signal);
    if (parent?.aborted) this.end();
    else if (parent) this.#leaveParent = onAbort(parent, this.end);
  }

  readonly end = (): void => {
    this.#leaveParent?.();
    this.#controller.abort(ENDED);
  };

  ended(): boolean {
    return this.signal.aborted;
  }
}

/** Runs a task whose signal also aborts once the time is up. */
export async function withTimeout<T>(
  clock: Clock,
  milliseconds: number,
  parent: AbortSignal,
  task: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const scope = new Scope(parent);
  const cancel = clock.after(milliseconds, scope.end);
  try {
    return await task(scope.signal);
  } finally {
    cancel();
    scope.end();
  }
}

/** What the promise gives, or nothing once the signal aborts. For a wait that takes no signal itself. */
export function unlessAborted<T>(promise: Promise<T>, signal: AbortSignal): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const giveUp = () => resolve(undefined);
    if (signal.aborted) giveUp();
    void promise.then(resolve, reject).finally(onAbort(signal, giveUp));
  });
}
