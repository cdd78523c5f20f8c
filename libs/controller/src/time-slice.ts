import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Clock } from '@flotilla/base';

/** Long enough that commits still share round trips, and short beside a lease. */
const SLICE_MS = 20;
const LONG_TURN_MS = 2 * SLICE_MS;
const BACKLOG_KEYS_PER_LONG_TURN = 2;

interface Slice {
  readonly endsAt: number;
  /** Whether the last turn was long, and how many have begun in this one that could have waited. */
  readonly isCrowded: boolean;
  backlogKeys: number;
  readonly over: Promise<void>;
}

/**
 * The part of each turn of the event loop in which controllers may begin work. A reconciler with nothing to write waits for
 * no I/O, so a sweep would otherwise keep out requests, replies and the renewal of leases until it ended.
 */
export class TimeSlice {
  #current?: Slice;
  #wasLong = false;

  constructor(private readonly clock: Clock) {}

  /**
   * Nothing if work may begin now, or else what to wait for before asking again. While what has begun makes the turns long,
   * work that is not urgent only trickles, so that it does not lengthen each step of the work that is.
   */
  wait(isUrgent: boolean): Promise<void> | undefined {
    const now = this.clock.now();
    const slice = (this.#current ??= this.#open(now));
    const hasRoom =
      now < slice.endsAt && (isUrgent || !slice.isCrowded || slice.backlogKeys++ < BACKLOG_KEYS_PER_LONG_TURN);
    return hasRoom ? undefined : slice.over;
  }

  #open(now: number): Slice {
    const over = nextTurn().then(() => {
      this.#current = undefined;
      this.#wasLong = this.clock.now() > now + LONG_TURN_MS;
    });
    return { endsAt: now + SLICE_MS, isCrowded: this.#wasLong, backlogKeys: 0, over };
  }
}
