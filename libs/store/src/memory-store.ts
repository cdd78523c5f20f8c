import type { Clock } from '@flotilla/base';
import {
  ABSENT,
  type Batch,
  type Change,
  type CommitResult,
  type Entry,
  type Fence,
  type Holder,
  type KeyRange,
  type Lease,
  type Page,
  type Step,
} from './contract.ts';
import {
  compareKeys,
  DEFAULT_RETENTION,
  expired,
  EXPIRED_LEASE_RETENTION_MS,
  fenced,
  LoggedStore,
  type Retention,
} from './logged-store.ts';

interface Commit extends Batch {
  readonly bytes: number;
}

/** Keeps nothing past its process. For simulated members, offline tools and tests. */
export class MemoryStore extends LoggedStore {
  readonly #collections = new Map<string, Map<string, Entry>>();
  readonly #leases = new Map<string, { lease: Lease; expiresAt: number }>();
  readonly #log: Commit[] = [];
  #logBytes = 0;
  /** The log covers every change after this revision. */
  #floor = 0;
  #terms = 0;

  constructor(
    private readonly clock: Clock,
    private readonly retention: Retention = DEFAULT_RETENTION,
  ) {
    super();
    this.beginEpoch();
  }

  /** Does what a restart of Redis does: data stays, history and leases go. */
  beginEpoch(): void {
    this.#floor = Math.max(this.head.revision + 1, this.clock.now() * 1000);
    this.#leases.clear();
    this.head.advance(undefined, this.#floor);
  }

  /** Takes in entries of another store, with their revisions. */
  load(collection: string, entries: readonly Entry[]): void {
    for (const entry of entries) this.#entries(collection).set(entry.key, entry);
    this.head.advance(
      undefined,
      entries.reduce((latest, { revision }) => Math.max(latest, revision), this.head.revision),
    );
    this.beginEpoch();
  }

  revision(): Promise<number> {
    return Promise.resolve(this.head.revision);
  }

  get(collection: string, key: string): Promise<Entry | undefined> {
    return Promise.resolve(this.#entries(collection).get(key));
  }

  holdLeases(holder: Holder, names: readonly string[], ttlMs: number): Promise<Lease[]> {
    const now = this.clock.now();
    const [live, lapsed] = [new Map<string, Lease>(), new Map<string, string>()];
    for (const [name, { lease, expiresAt }] of this.#leases) {
      const isOwn = lease.holder.id === holder.id;
      if (expiresAt + EXPIRED_LEASE_RETENTION_MS <= now || (isOwn && !names.includes(name))) this.#leases.delete(name);
      else if (expiresAt > now) live.set(name, lease);
      else if (isOwn) lapsed.set(name, lease.token);
    }
    for (const name of names) {
      // With the time in it, as Redis's has, a token of a store that was lost is not given out again by its successor.
      const lease = live.get(name) ?? { name, holder, token: `${now}-${++this.#terms}` };
      if (lease.holder.id !== holder.id) continue;
      this.#leases.set(name, { lease: { ...lease, holder }, expiresAt: now + ttlMs });
      live.set(name, { ...lease, holder, resumes: lapsed.get(name) });
    }
    return Promise.resolve([...live.values()]);
  }

  close(): Promise<void> {
    return Promise.resolve();
  }

  protected apply(steps: readonly Step[], fence?: Fence): Promise<CommitResult> {
    if (fence && !this.#holds(fence)) return Promise.reject(fenced(fence));
    const index = steps.findIndex(
      ({ collection, key, expected }) => (this.#entries(collection).get(key)?.revision ?? ABSENT) !== expected,
    );
    if (index >= 0) return Promise.resolve({ outcome: 'conflict', index });

    const writes = steps.filter(({ action }) => action !== 'check');
    const changes = writes.map((step, offset) => this.#write(step, this.head.revision + offset + 1));
    if (changes.length > 0) this.#record(changes);
    return Promise.resolve({ outcome: 'committed', revision: this.head.revision });
  }

  protected scan(collection: string, { prefix, after, limit }: KeyRange): Promise<Page> {
    const entries = [...this.#entries(collection).values()]
      .filter(({ key }) => key.startsWith(prefix) && compareKeys(key, after) > 0)
      .sort((a, b) => compareKeys(a.key, b.key));
    const { revision } = this.head;
    return Promise.resolve({ revision, entries: entries.slice(0, limit), more: entries.length > limit });
  }

  protected readLog(collections: readonly string[], after: number): Promise<Batch> {
    if (after < this.#floor || after > this.head.revision) return Promise.reject(expired(after));
    const changes = this.#log
      .slice(this.#log.findLastIndex(({ revision }) => revision <= after) + 1)
      .flatMap((commit) => commit.changes)
      .filter(({ collection, revision }) => revision > after && collections.includes(collection));
    return Promise.resolve({ revision: this.head.revision, changes });
  }

  #entries(collection: string): Map<string, Entry> {
    const entries = this.#collections.get(collection) ?? new Map<string, Entry>();
    this.#collections.set(collection, entries);
    return entries;
  }

  #holds({ name, token }: Fence): boolean {
    const held = this.#leases.get(name);
    return held?.lease.token === token && held.expiresAt > this.clock.now();
  }

  #write(step: Step, revision: number): Change {
    const { collection, key } = step;
    const entries = this.#entries(collection);
    const before = entries.get(key);
    const after = step.action === 'put' ? { key, revision, value: step.value } : undefined;
    if (after) entries.set(key, after);
    else entries.delete(key);
    return { collection, key, revision, before, after };
  }

  #record(changes: readonly Change[]): void {
    const revision = this.head.revision + changes.length;
    const bytes = changes.reduce(
      (sum, one) => sum + (one.before?.value.length ?? 0) + (one.after?.value.length ?? 0),
      0,
    );
    this.#log.push({ revision, changes, bytes });
    this.#logBytes += bytes;
    while (this.#log.length > this.retention.commits || this.#logBytes > this.retention.bytes) {
      const oldest = this.#log.shift();
      this.#logBytes -= oldest?.bytes ?? 0;
      this.#floor = Math.max(this.#floor, oldest?.revision ?? 0);
    }
    const collections = changes.map(({ collection }) => collection);
    this.head.advance(this.head.revision, revision, collections);
  }
}
