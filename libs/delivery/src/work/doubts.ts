import type { Clock } from '@flotilla/base';
import type { Work } from '@flotilla/kinds/work';
import { uidOf } from '@flotilla/kube';
import { MAX_LATENESS_MS } from './withdrawal.ts';

/** The Works for which a create may still be on its way. No time of day is compared, since machines can disagree on it. */
export class Doubts {
  /** By uid, oldest first. */
  readonly #notedAt = new Map<string, number>();

  constructor(private readonly clock: Clock) {}

  note(works: Iterable<Work>): void {
    const now = this.clock.monotonic();
    for (const work of works) {
      this.#notedAt.delete(uidOf(work));
      this.#notedAt.set(uidOf(work), now);
    }
  }

  has(work: Work): boolean {
    return this.#notedAt.has(uidOf(work));
  }

  forgetOld(): void {
    for (const [uid, notedAt] of this.#notedAt) {
      if (this.clock.monotonic() < notedAt + MAX_LATENESS_MS) return;
      this.#notedAt.delete(uid);
    }
  }
}
