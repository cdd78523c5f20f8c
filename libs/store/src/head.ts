import { Notifier } from '@flotilla/base';

/** The newest commit that this process has seen. It spares the followers of quiet collections a read. */
export class Head {
  revision = 0;
  /** Every commit after this revision has been seen. */
  #completeSince = 0;
  readonly #lastChange = new Map<string, number>();
  readonly #moved = new Notifier();

  /** Records a commit that followed revision `previous`. If that is not the head, commits were missed. */
  advance(previous: number | undefined, revision: number, collections: readonly string[] = []): void {
    if (previous !== this.revision) this.#completeSince = revision;
    for (const collection of collections) this.#lastChange.set(collection, revision);
    this.revision = revision;
    this.#moved.notify();
  }

  passed(revision: number, signal: AbortSignal): Promise<void> {
    return this.#moved.until(() => this.revision > revision, signal);
  }

  isQuietSince(revision: number, collections: readonly string[]): boolean {
    return revision >= this.#completeSince && collections.every((one) => (this.#lastChange.get(one) ?? 0) <= revision);
  }
}
