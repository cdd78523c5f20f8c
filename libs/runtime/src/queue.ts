import type { Clock } from '@flotilla/model';

/** `urgent` is for something that has just changed. `backlog` is for sweeps: a restart, or one change that affects many. */
export type Lane = 'urgent' | 'backlog';

/** The backlog gets one turn in this many, so that it moves however busy the urgent lane is. */
const BACKLOG_TURN = 10;

/** Keys waiting for work. A key waits once however often it is added, and is never out with two workers. */
export class Queue {
  readonly #lanes = { urgent: new Set<string>(), backlog: new Set<string>() };
  /** The keys that are out, each with the lane to go back to if it has been added again meanwhile. */
  readonly #out = new Map<string, Lane | undefined>();
  readonly #timers = new Map<string, () => void>();
  #turns = 0;

  constructor(
    private readonly clock: Clock,
    private readonly onAdded: () => void,
  ) {}

  get length(): number {
    return this.#lanes.urgent.size + this.#lanes.backlog.size;
  }

  add(key: string, lane: Lane): void {
    if (this.#out.has(key)) {
      if (this.#out.get(key) !== 'urgent') this.#out.set(key, lane);
    } else if (!this.#lanes.urgent.has(key)) {
      if (lane === 'urgent') this.#lanes.backlog.delete(key);
      this.#lanes[lane].add(key);
      this.onAdded();
    }
  }

  /** Adds the key later, unless it is taken before then. */
  addAfter(key: string, milliseconds: number): void {
    this.#timers.get(key)?.();
    this.#timers.set(
      key,
      this.clock.after(milliseconds, () => this.add(key, 'urgent')),
    );
  }

  /** The next key, which is out until `done`. */
  take(): string | undefined {
    const { urgent, backlog } = this.#lanes;
    const lane = urgent.size === 0 || (backlog.size > 0 && ++this.#turns % BACKLOG_TURN === 0) ? backlog : urgent;
    const [key] = lane;
    if (key === undefined) return undefined;
    lane.delete(key);
    this.#timers.get(key)?.();
    this.#timers.delete(key);
    this.#out.set(key, undefined);
    return key;
  }

  done(key: string): void {
    const again = this.#out.get(key);
    this.#out.delete(key);
    if (again) this.add(key, again);
  }

  cancelTimers(): void {
    for (const cancel of this.#timers.values()) cancel();
  }
}
