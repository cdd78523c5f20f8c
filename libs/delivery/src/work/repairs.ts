import type { Clock } from '@flotilla/base';

const QUICK_REPAIRS = 5;
const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 5 * 60_000;
const CALM_MS = 10_000;

/** Spaces out the repairs of a copy that something on the member keeps changing back, so that the two do not race. */
export class Repairs {
  readonly #byKey = new Map<string, { count: number; notBefore: number }>();

  constructor(private readonly clock: Clock) {}

  /** When this copy may next be repaired, unless that is now. */
  postponedUntil(key: string): number | undefined {
    const { notBefore = 0 } = this.#byKey.get(key) ?? {};
    return notBefore > this.clock.now() ? notBefore : undefined;
  }

  count(key: string): void {
    const now = this.clock.now();
    const last = this.#byKey.get(key);
    const count = (last && now < last.notBefore + CALM_MS ? last.count : 0) + 1;
    const pause = count < QUICK_REPAIRS ? 0 : Math.min(FIRST_PAUSE_MS * 2 ** (count - QUICK_REPAIRS), LONGEST_PAUSE_MS);
    this.#byKey.set(key, { count, notBefore: now + pause });
  }

  forgetCalm(): void {
    for (const [key, { notBefore }] of this.#byKey) {
      if (this.clock.now() >= notBefore + CALM_MS) this.#byKey.delete(key);
    }
  }
}
