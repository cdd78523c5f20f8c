import { type Clock, hasCode, pause } from '@flotilla/base';
import { Channel } from '@flotilla/controller';
import { builtIn } from '@flotilla/kube/built-in';
import { type KubeClient, METADATA_ONLY, pathOf } from '@flotilla/kube-client';
import type { ConfigurationReference } from '@flotilla/rules/pods';

/** Also gives an object that is on its way time to arrive. */
const PASS_INTERVAL_MS = 2000;
const PRESENT_INTERVAL_MS = 30_000;
const MISSING_INTERVAL_MS = 5000;

interface Entry {
  readonly reference: ConfigurationReference;
  /** The keys of the Works that need it. */
  readonly users: Set<string>;
  isMissing: boolean;
  dueAt: number;
}

const idOf = ({ kind, namespace, name }: ConfigurationReference) => `${kind}/${namespace}/${name}`;

/**
 * Which of the ConfigMaps and Secrets that copies need are missing on a member. Those that we deliver are in the caches.
 * The member's own are read one at a time, because a watch would bring all of them.
 */
export class References {
  /** With the key of a Work for which one has gone, or come. */
  readonly changes = new Channel<{ readonly key: string }>('references');
  readonly #entries = new Map<string, Entry>();
  /** The ids that each manifest needs, by the key of its Work. */
  readonly #needs = new Map<string, Map<number, readonly string[]>>();

  constructor(
    private readonly client: KubeClient,
    private readonly clock: Clock,
    private readonly isCached: (reference: ConfigurationReference) => boolean | undefined,
  ) {}

  /** Follows what one manifest needs, and gives those that are missing. Until one has been read, `wasMissing` stands. */
  track(
    key: string,
    ordinal: number,
    references: readonly ConfigurationReference[],
    wasMissing: (reference: ConfigurationReference) => boolean,
  ): ConfigurationReference[] {
    const needs = this.#needs.get(key) ?? new Map<number, readonly string[]>();
    const before = needs.get(ordinal) ?? [];
    if (before.length + references.length === 0) return [];
    this.#needs.set(key, needs.set(ordinal, references.map(idOf)));
    const stillNeeded = new Set([...needs.values()].flat());
    for (const id of before) if (!stillNeeded.has(id)) this.#release(key, id);

    return references.filter((reference) => {
      const id = idOf(reference);
      const entry = this.#entries.get(id) ?? {
        reference,
        users: new Set(),
        isMissing: wasMissing(reference),
        dueAt: 0,
      };
      this.#entries.set(id, entry);
      entry.users.add(key);
      return entry.isMissing;
    });
  }

  forget(key: string): void {
    for (const ids of this.#needs.get(key)?.values() ?? []) for (const id of ids) this.#release(key, id);
    this.#needs.delete(key);
  }

  async run(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      await pause(this.clock, PASS_INTERVAL_MS, signal);
      for (const entry of [...this.#entries.values()]) {
        const isMissing = await this.#check(entry, signal);
        if (isMissing === entry.isMissing) continue;
        entry.isMissing = isMissing;
        for (const key of entry.users) this.changes.emit({ key });
      }
    }
  }

  async #check(entry: Entry, signal: AbortSignal): Promise<boolean> {
    const { reference } = entry;
    if (this.isCached(reference)) {
      entry.dueAt = 0;
      return false;
    }
    if (this.clock.monotonic() < entry.dueAt) return entry.isMissing;
    const path = pathOf(builtIn[reference.kind], reference);
    // The content of a member's own Secret is none of our business.
    const isMissing = await this.client.request('GET', path, { accept: METADATA_ONLY, signal }).then(
      () => false,
      // Any other failure tells nothing.
      (error: unknown) => hasCode(error, 'NotFound') || entry.isMissing,
    );
    entry.dueAt = this.clock.monotonic() + (isMissing ? MISSING_INTERVAL_MS : PRESENT_INTERVAL_MS);
    return isMissing;
  }

  #release(key: string, id: string): void {
    const users = this.#entries.get(id)?.users;
    users?.delete(key);
    if (users?.size === 0) this.#entries.delete(id);
  }
}
