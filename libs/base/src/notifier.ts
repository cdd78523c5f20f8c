import { onAbort } from './abort.ts';
import type { Clock } from './environment.ts';

/** Lets tasks wait for a condition on state that another task changes. */
export class Notifier {
  readonly #waiters = new Set<() => void>();

  notify(): void {
    for (const check of this.#waiters) check();
  }

  /** Resolves once the condition holds, testing it at each `notify`. Rejects when the signal aborts. */
  async until(condition: () => boolean, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    if (condition()) return;
    await this.#wait(condition, signal);
    signal.throwIfAborted();
  }

  /** A pause that also ends once the condition holds. */
  async pauseUntil(condition: () => boolean, clock: Clock, milliseconds: number, signal: AbortSignal): Promise<void> {
    if (!signal.aborted && !condition()) await this.#wait(condition, signal, (end) => clock.after(milliseconds, end));
  }

  #wait(condition: () => boolean, signal: AbortSignal, setTimer?: (end: () => void) => () => void): Promise<void> {
    return new Promise((resolve) => {
      const end = () => {
        this.#waiters.delete(check);
        stopListening();
        cancelTimer?.();
        resolve();
      };
      const check = () => {
        if (condition()) end();
      };
      this.#waiters.add(check);
      const stopListening = onAbort(signal, end);
      const cancelTimer = setTimer?.(end);
    });
  }
}
