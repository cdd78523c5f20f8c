// Who holds which lease, from the store's answers alone. What a process believes, and the fence that it sends, do not count.
import { fnv1a } from '@flotilla/base';

/** Its name is part of what replicas of different releases agree on. */
export const leaseOn = (shard, service, partitions) => `${service}/partition/${fnv1a(shard) % partitions}`;

export class LeaseRecord {
  /** By name: its last holder, and its unbroken term. */
  #terms = new Map();
  /** For each client, when the last that it was granted of each lease runs out. */
  readonly #grants = new WeakMap();

  constructor(private readonly time) {}

  /** The store has answered `holdLeases` with these. */
  note(client, holder, ttlMs, live) {
    const [now, grants] = [this.time.now(), this.#grants.get(client) ?? new Map()];
    this.#grants.set(client, grants);
    for (const lease of live) {
      if (lease.holder.id !== holder.id) continue;
      const last = this.#terms.get(lease.name);
      if (last?.client === client && last.until > now) last.until = now + ttlMs;
      else this.#terms.set(lease.name, { client, since: now, until: now + ttlMs });
      grants.set(lease.name, now + ttlMs);
    }
  }

  /** The store has restarted. */
  endAll() {
    this.#terms = new Map();
  }

  /** Whether the client has held it without a break from then until now. */
  hasHeld(client, name, since) {
    const term = this.#terms.get(name);
    return term?.client === client && term.since <= since && term.until > this.time.now();
  }

  /** Whether the client may still think that it holds it. It cannot know at once that the store has restarted. */
  mayHold(client, name) {
    return this.#grants.get(client)?.get(name) > this.time.now();
  }
}
