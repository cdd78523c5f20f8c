import { type Clock, wallTimeOf } from '@flotilla/base';
import type { ContestedField } from '@flotilla/kinds/work';
import type { Drift } from '../ownership/merge.ts';

const QUICK_REPAIRS = 5;
const FIRST_PAUSE_MS = 1000;
const MAX_PAUSE_MS = 5 * 60_000;
const CALM_MS = 10_000;
const CONTEST_WINDOW_MS = 10 * 60_000;
/** A field that is changed back after so many repairs is contested. A writer with no name may be a person. */
const REPAIRS_AGAINST = { controller: 3, unknown: 5 };

const contestIn = ({ field, manager, wanted }: Drift): ContestedField | undefined =>
  wanted && manager?.role !== 'person' ? { field, manager: manager?.name, wanted } : undefined;
const idOf = (key: string, { field, manager, wanted }: ContestedField) => JSON.stringify([key, field, manager, wanted]);

/** Keeps delivery from racing with something on the member that changes a copy back: it pauses, or gives way. */
export class Repairs {
  readonly #byKey = new Map<string, { count: number; notBefore: number }>();
  /** When each field was last repaired. */
  readonly #timesByContest = new Map<string, number[]>();

  constructor(private readonly clock: Clock) {}

  /** When this copy may next be repaired, unless that is now. */
  postponedUntil(key: string): number | undefined {
    const { notBefore = 0 } = this.#byKey.get(key) ?? {};
    return notBefore > this.clock.monotonic() ? wallTimeOf(this.clock, notBefore) : undefined;
  }

  /** The fields that have been put back so often that it is of no use to do so again. */
  contestedAmong(key: string, drift: readonly Drift[]): ContestedField[] {
    return drift
      .flatMap((one) => contestIn(one) ?? [])
      .filter(
        (one) => this.#recentTimes(idOf(key, one)).length >= REPAIRS_AGAINST[one.manager ? 'controller' : 'unknown'],
      );
  }

  count(key: string, drift: readonly Drift[] = []): void {
    const now = this.clock.monotonic();
    for (const id of drift.flatMap((one) => contestIn(one) ?? []).map((one) => idOf(key, one))) {
      this.#timesByContest.set(id, [...this.#recentTimes(id), now]);
    }
    const last = this.#byKey.get(key);
    const count = (last && now < last.notBefore + CALM_MS ? last.count : 0) + 1;
    const pause = count < QUICK_REPAIRS ? 0 : Math.min(FIRST_PAUSE_MS * 2 ** (count - QUICK_REPAIRS), MAX_PAUSE_MS);
    this.#byKey.set(key, { count, notBefore: now + pause });
  }

  forgetCalm(): void {
    for (const [key, { notBefore }] of this.#byKey) {
      if (this.clock.monotonic() >= notBefore + CALM_MS) this.#byKey.delete(key);
    }
    for (const id of this.#timesByContest.keys()) {
      if (this.#recentTimes(id).length === 0) this.#timesByContest.delete(id);
    }
  }

  #recentTimes(id: string): number[] {
    return this.#timesByContest.get(id)?.filter((time) => this.clock.monotonic() < time + CONTEST_WINDOW_MS) ?? [];
  }
}
