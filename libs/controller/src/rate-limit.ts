import type { Clock } from '@flotilla/base';

const WINDOW_MS = 1000;
export const RECONCILES_PER_KEY_PER_SECOND = 100;

/** Keeps a key that triggers itself, or that two writers fight over, from taking the whole process. */
export class RateLimit {
  readonly #counts = new Map<string, number>();
  #windowEndsAt = 0;

  constructor(private readonly clock: Clock) {}

  /** Counts a reconcile of the key, and gives the milliseconds for which it must wait first. */
  reserve(key: string): number {
    const now = this.clock.monotonic();
    if (now >= this.#windowEndsAt) {
      this.#counts.clear();
      this.#windowEndsAt = now + WINDOW_MS;
    }
    const count = (this.#counts.get(key) ?? 0) + 1;
    this.#counts.set(key, count);
    return count > RECONCILES_PER_KEY_PER_SECOND ? this.#windowEndsAt - now : 0;
  }
}
