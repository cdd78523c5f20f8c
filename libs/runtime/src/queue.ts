import type { Clock } from '@flotilla/model';

/** `urgent` is for something that has just changed. `backlog` is for sweeps: a restart, or one change that affects many. */
export type Lane = 'urgent' | 'backlog';

/** The backlog gets one turn in this many, so that it moves however busy the urgent lane is. */
const BACKLOG_TURN = 10;

/** Keys waiting for work. A key waits once however often it is added, and is never out with two workers. */
export class Queue {
  /** The lanes of each priority that has keys waiting. */
  readonly #levels = new Map<number, Record<Lane, Set<string>>>();
  readonly #waiting = new Map<string, { lane: Lane; priority: number }>();
  /** The keys that are out, each with the lane to go back to if it has been added again meanwhile. */
  readonly #out = new Map<string, Lane | undefined>();
  readonly #timers = new Map<string, () => void>();
  #turns = 0;

  constructor(
    private readonly clock: Clock,
    private readonly onAdded: () => void,
    private readonly priorityOf: (key: string) => number = () => 0,
  ) {}

  get length(): number {
    return this.#waiting.size;
  }

  add(key: string, asked: Lane): void {
    const place = this.#waiting.get(key);
    const lane = (place?.lane ?? this.#out.get(key)) === 'urgent' ? 'urgent' : asked;
    if (this.#out.has(key)) {
      this.#out.set(key, lane);
      return;
    }
    const priority = this.priorityOf(key);
    if (place?.lane === lane && place.priority === priority) return;
    this.#remove(key);
    const level = this.#levels.get(priority) ?? { urgent: new Set<string>(), backlog: new Set<string>() };
    level[lane].add(key);
    this.#levels.set(priority, level);
    this.#waiting.set(key, { lane, priority });
    this.onAdded();
  }

  /** Adds the key later, unless it is taken before then. */
  addAfter(key: string, milliseconds: number): void {
    this.#timers.get(key)?.();
    this.#timers.set(
      key,
      this.clock.after(milliseconds, () => {
        this.#timers.delete(key);
        this.add(key, 'urgent');
      }),
    );
  }

  /** Adds the key later, unless it is already due to be. */
  addWithin(key: string, milliseconds: number): void {
    if (!this.#timers.has(key) && !this.#waiting.has(key)) this.addAfter(key, milliseconds);
  }

  /** The next key, which is out until `done`. */
  take(): string | undefined {
    const level = this.#levels.get(Math.max(...this.#levels.keys()));
    if (!level) return undefined;
    const { urgent, backlog } = level;
    const [key = ''] = urgent.size === 0 || (backlog.size > 0 && ++this.#turns % BACKLOG_TURN === 0) ? backlog : urgent;
    this.#remove(key);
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

  #remove(key: string): void {
    const place = this.#waiting.get(key);
    const level = place && this.#levels.get(place.priority);
    if (!level) return;
    this.#waiting.delete(key);
    level[place.lane].delete(key);
    if (level.urgent.size + level.backlog.size === 0) this.#levels.delete(place.priority);
  }
}
