import type { Clock } from '@flotilla/base';
import { type KubeObject, uidOf } from '@flotilla/kube';
import { hasFinished, runsToCompletion } from '@flotilla/rules/copies';

/** Far longer than its Work waits for a reconcile. */
const KEPT_MS = 10 * 60_000;

/** How a Job or the like stood when it was deleted. It can finish and be cleaned up between two reconciles. */
export class RemovedRuns {
  readonly #byUid = new Map<string, { readonly copy: KubeObject; readonly removedAt: number }>();

  constructor(private readonly clock: Clock) {}

  /** If only a list has shown that it is gone, it may have got further than `copy` says. */
  note(copy: KubeObject, listed: boolean): void {
    if (!runsToCompletion(copy) || (listed && !hasFinished(copy))) return;
    this.#byUid.set(uidOf(copy), { copy, removedAt: this.clock.monotonic() });
  }

  get(uid: string): KubeObject | undefined {
    return this.#byUid.get(uid)?.copy;
  }

  forgetOld(): void {
    for (const [uid, { removedAt }] of this.#byUid) {
      if (this.clock.monotonic() >= removedAt + KEPT_MS) this.#byUid.delete(uid);
    }
  }
}
