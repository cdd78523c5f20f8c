import type { Clock } from '@flotilla/base';
import { RoundRobin } from './round-robin.ts';

/** `urgent` is for something that has just changed. `backlog` is for a sweep, a change that affects many, and all that follows from those. */
export type Lane = 'urgent' | 'backlog';

/** The backlog gets one turn in this many, so that it moves however busy the urgent lane is. */
const BACKLOG_TURN = 10;
const DEFAULT_CONCURRENCY = 32;
/** The backlog alone takes only this much of the concurrency, so that an urgent key need not wait for room. */
const BACKLOG_SHARE = 0.75;

export interface QueueRules {
  /** A key of higher priority goes first, whichever lane it is in. */
  priorityOf?(key: string): number;
  /** Each group has its own `concurrency`, so one whose keys are slow leaves the others their turns. */
  groupOf?(key: string): string;
  /** Flows take turns. By default a key's is all but its last segment, which is its namespace. */
  flowOf?(key: string): string;
  /** How many keys may be out at once. */
  readonly concurrency?: number;
}

/** The waiting keys of one group and priority. */
interface Level extends Record<Lane, RoundRobin> {
  readonly id: string;
  readonly group: string;
  readonly priority: number;
}

const goesBefore = (a: Level, b: Level) =>
  a.priority === b.priority ? a.urgent.size > 0 && b.urgent.size === 0 : a.priority > b.priority;

/** Keys waiting for work. A key waits once however often it is added, and is never out with two workers. */
export class Queue {
  readonly #levels = new Map<string, Level>();
  readonly #waiting = new Map<string, { lane: Lane; level: Level; flow: string }>();
  /** The keys that are out, each with the lane to go back to if it has been added again meanwhile. */
  readonly #out = new Map<string, { group: string; from: Lane; lane?: Lane; goesFirst?: boolean }>();
  readonly #outByGroup = new Map<string, number>();
  readonly #timers = new Map<string, { at: number; lane: Lane; cancel: () => void }>();
  #turns = 0;

  constructor(
    private readonly clock: Clock,
    private readonly onAdded: () => void,
    private readonly rules: QueueRules = {},
  ) {}

  get length(): number {
    return this.#waiting.size;
  }

  get isBusy(): boolean {
    return this.#waiting.size + this.#out.size > 0;
  }

  /** The most urgent lane that `take` has a key from, if it has any. */
  get nextLane(): Lane | undefined {
    const level = this.#nextLevel();
    return level && (level.urgent.size > 0 ? 'urgent' : 'backlog');
  }

  add(key: string, asked: Lane, goesFirst = false): void {
    const [place, out] = [this.#waiting.get(key), this.#out.get(key)];
    const lane = (place ?? out)?.lane === 'urgent' ? 'urgent' : asked;
    if (out) {
      out.lane = lane;
      out.goesFirst ||= goesFirst;
      return;
    }
    const [group, priority] = [this.rules.groupOf?.(key) ?? '', this.rules.priorityOf?.(key) ?? 0];
    const id = `${priority} ${group}`;
    if (place?.lane === lane && place.level.id === id && !goesFirst) return;
    this.#remove(key);
    const level = this.#levels.get(id) ?? { id, group, priority, urgent: new RoundRobin(), backlog: new RoundRobin() };
    const flow = this.rules.flowOf?.(key) ?? key.slice(0, key.lastIndexOf('/') + 1);
    level[lane].add(key, flow, goesFirst);
    this.#levels.set(id, level);
    this.#waiting.set(key, { lane, level, flow });
    this.onAdded();
  }

  /** Adds the key later, unless it is taken before then. */
  addAfter(key: string, milliseconds: number, lane: Lane = 'urgent'): void {
    this.#timers.get(key)?.cancel();
    const cancel = this.clock.after(milliseconds, () => {
      this.#timers.delete(key);
      this.add(key, lane);
    });
    this.#timers.set(key, { at: this.clock.monotonic() + milliseconds, lane, cancel });
  }

  /** Adds the key later, unless it is already due to be by then. */
  addWithin(key: string, milliseconds: number, lane: Lane = 'urgent'): void {
    const timer = this.#timers.get(key);
    const leftMs = (timer?.at ?? Infinity) - this.clock.monotonic();
    if (this.#waiting.has(key)) this.add(key, lane);
    else if (leftMs > milliseconds || (lane === 'urgent' && timer?.lane !== lane)) {
      this.addAfter(key, Math.min(leftMs, milliseconds), lane);
    }
  }

  /** The next key, which is out until `done`. */
  take(): string | undefined {
    const level = this.#nextLevel();
    if (!level) return undefined;
    const { urgent, backlog } = level;
    const from = urgent.size === 0 || (backlog.size > 0 && ++this.#turns % BACKLOG_TURN === 0) ? 'backlog' : 'urgent';
    const key = level[from].next() ?? '';
    this.#remove(key);
    // Equal groups take turns too.
    if (this.#levels.delete(level.id)) this.#levels.set(level.id, level);
    this.#timers.get(key)?.cancel();
    this.#timers.delete(key);
    this.#out.set(key, { group: level.group, from });
    this.#countOut(level.group, 1);
    return key;
  }

  /** For a key that is out. */
  laneOf(key: string): Lane {
    return this.#out.get(key)?.from ?? 'urgent';
  }

  done(key: string): void {
    const out = this.#out.get(key);
    if (!out) return;
    this.#out.delete(key);
    this.#countOut(out.group, -1);
    if (out.lane) this.add(key, out.lane, out.goesFirst);
  }

  /** Adds at once every key that was to be added later. */
  addAllNow(): void {
    for (const key of this.#timers.keys()) this.add(key, 'backlog');
  }

  cancelTimers(): void {
    for (const { cancel } of this.#timers.values()) cancel();
  }

  #nextLevel(): Level | undefined {
    const { concurrency = DEFAULT_CONCURRENCY } = this.rules;
    let best: Level | undefined;
    for (const level of this.#levels.values()) {
      const limit = level.urgent.size > 0 ? concurrency : Math.ceil(concurrency * BACKLOG_SHARE);
      const hasRoom = (this.#outByGroup.get(level.group) ?? 0) < limit;
      if (hasRoom && (!best || goesBefore(level, best))) best = level;
    }
    return best;
  }

  #countOut(group: string, change: number): void {
    this.#outByGroup.set(group, (this.#outByGroup.get(group) ?? 0) + change);
  }

  #remove(key: string): void {
    const place = this.#waiting.get(key);
    if (!place) return;
    const { lane, level, flow } = place;
    this.#waiting.delete(key);
    level[lane].delete(key, flow);
    if (level.urgent.size + level.backlog.size === 0) this.#levels.delete(level.id);
  }
}
