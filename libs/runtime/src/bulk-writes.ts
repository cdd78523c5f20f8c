import type { Clock } from '@flotilla/base';

/** More than a chart usually has. */
const BURST = 50;
const SUSTAINED_PER_SECOND = 20;
const MAX_WRITERS = 10_000;

/** Tells a run of many writes from an edit that someone is waiting for. The run goes in the backlog of every service. */
export class BulkWrites {
  /** For each writer, when its writes so far would have ended at the sustained rate. */
  readonly #dueAt = new Map<string, number>();

  constructor(private readonly clock: Clock) {}

  /** Counts a write, and says whether it is bulk. */
  count(user: string, namespace = ''): boolean {
    const [key, now, gapMs] = [`${namespace}/${user}`, this.clock.monotonic(), 1000 / SUSTAINED_PER_SECOND];
    const aheadMs = Math.max((this.#dueAt.get(key) ?? now) - now, 0);
    if (this.#dueAt.size >= MAX_WRITERS) this.#dueAt.clear();
    this.#dueAt.set(key, now + Math.min(aheadMs + gapMs, 2 * BURST * gapMs));
    return aheadMs >= BURST * gapMs;
  }
}
