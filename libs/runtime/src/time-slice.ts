import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Clock } from '@flotilla/model';

/** Long enough that commits still share round trips, and short beside a lease. */
const LENGTH = 20;

/**
 * The part of each turn of the event loop in which controllers may begin work. A reconciler with nothing to write waits for
 * no I/O, so a sweep would otherwise keep out requests, replies and the renewal of leases until it ended.
 */
export class TimeSlice {
  #current?: { readonly endsAt: number; readonly over: Promise<void> };

  constructor(private readonly clock: Clock) {}

  /** Nothing if there is time left in this turn, or else what to wait for before asking again. */
  wait(): Promise<void> | undefined {
    const now = this.clock.now();
    this.#current ??= { endsAt: now + LENGTH, over: nextTurn().then(() => (this.#current = undefined)) };
    return now < this.#current.endsAt ? undefined : this.#current.over;
  }
}
