import type { Clock } from './environment.ts';
import { withTimeout } from './scope.ts';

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
    await new Promise<void>((resolve) => {
      const check = () => {
        if (!signal.aborted && !condition()) return;
        this.#waiters.delete(check);
        signal.removeEventListener('abort', check);
        resolve();
      };
      this.#waiters.add(check);
      signal.addEventListener('abort', check);
    });
    signal.throwIfAborted();
  }

  /** A pause that also ends once the condition holds. */
  async pauseUntil(condition: () => boolean, clock: Clock, milliseconds: number, signal: AbortSignal): Promise<void> {
    await withTimeout(clock, milliseconds, signal, (waiting) => this.until(condition, waiting)).catch(() => undefined);
  }
}
