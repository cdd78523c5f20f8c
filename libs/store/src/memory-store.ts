import type { Clock } from '@flotilla/base';
import { differOnlyInStatus } from '@flotilla/kube';
import {
  ABSENT,
  type Batch,
  type Change,
  type CommitResult,
  type Entry,
  type Fence,
  type Holder,
  isWrite,
  type KeyRange,
  type Lease,
  type Page,
  type Step,
} from './contract.ts';
import { entryOf, storableJson } from './entries.ts';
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

interface Stored {
  readonly entry: Entry;
  /** Of the last write that changed more than the status. */
  readonly specRevision: number;
  readonly bytes: number;
}

function holdsFor({ action, expected }: Step, stored: Stored | undefined): boolean {
  const revision = stored?.entry.revision ?? ABSENT;
  return action === 'checkSpec' && stored
    ? stored.specRevision <= expected && expected <= revision
    : revision === expected;
}

/** Keeps nothing past its process. For simulated members, offline tools and tests. */
export class MemoryStore extends LoggedStore {
  readonly #collections = new Map<string, Map<string, Stored>>();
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
    for (const entry of entries) {
      this.#entries(collection).set(entry.key, { entry, specRevision: entry.revision, bytes: 0 });
    }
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
    return Promise.resolve(this.#entries(collection).get(key)?.entry);
  }

  holdLeases(holder: Holder, names: readonly string[], ttlMs: number): Promise<Lease[]> {
    const now = this.clock.now();
    const live = names.flatMap((name) => this.#grant(name, holder, now, ttlMs) ?? []);
    let hasReleased = false;
    for (const { lease, expiresAt } of this.#leases.values()) {
      const isOwn = lease.holder.id === holder.id;
      const isReleased = isOwn && !names.includes(lease.name);
      hasReleased ||= isReleased;
      if (isReleased || expiresAt + EXPIRED_LEASE_RETENTION_MS <= now) this.#leases.delete(lease.name);
      else if (!isOwn && expiresAt > now) live.push(lease);
    }
    if (hasReleased) this.announceRelease();
    return Promise.resolve(live);
  }

  close(): Promise<void> {
    return Promise.resolve();
  }

  protected apply(steps: readonly Step[], fence?: Fence): Promise<CommitResult> {
    if (fence && !this.#holds(fence)) return Promise.reject(fenced(fence));
    const writes = steps.filter(isWrite);
    const lengths = writes.map((step) => (step.action === 'put' ? storableJson(step.value).length : 0));
    const index = steps.findIndex((step) => !holdsFor(step, this.#entries(step.collection).get(step.key)));
    if (index >= 0) return Promise.resolve({ outcome: 'conflict', index });

    const replaced = writes.reduce(
      (sum, { collection, key }) => sum + (this.#entries(collection).get(key)?.bytes ?? 0),
      0,
    );
    const changes = writes.map((step, offset) =>
      this.#write(step, this.head.revision + offset + 1, lengths[offset] ?? 0),
    );
    if (changes.length > 0) this.#record(changes, replaced);
    return Promise.resolve({ outcome: 'committed', revision: this.head.revision });
  }

  protected scan(collection: string, { prefix, after, limit }: KeyRange): Promise<Page> {
    const entries = [...this.#entries(collection).values()]
      .map(({ entry }) => entry)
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

  #entries(collection: string): Map<string, Stored> {
    let entries = this.#collections.get(collection);
    if (!entries) this.#collections.set(collection, (entries = new Map<string, Stored>()));
    return entries;
  }

  /** Nothing if another has it. */
  #grant(name: string, holder: Holder, now: number, ttlMs: number): Lease | undefined {
    const last = this.#leases.get(name);
    const isOwn = last?.lease.holder.id === holder.id;
    const isLive = last !== undefined && last.expiresAt > now;
    if (isLive && !isOwn) return undefined;
    // With the time in it, as Redis's has, a token of a store that was lost is not given out again by its successor.
    const token = isLive ? last.lease.token : `${now}-${++this.#terms}`;
    const lease = { name, holder, token };
    this.#leases.set(name, { lease, expiresAt: now + ttlMs });
    const isResumed = isOwn && !isLive && last.expiresAt + EXPIRED_LEASE_RETENTION_MS > now;
    return isResumed ? { ...lease, resumes: last.lease.token } : lease;
  }

  #holds({ name, token }: Fence): boolean {
    const held = this.#leases.get(name);
    return held?.lease.token === token && held.expiresAt > this.clock.now();
  }

  #write(step: Step, revision: number, bytes: number): Change {
    const { collection, key, isBulk = false } = step;
    const entries = this.#entries(collection);
    const before = entries.get(key);
    const after = step.action === 'put' ? entryOf(key, revision, step.value) : undefined;
    const keepsSpec = before && after && differOnlyInStatus(before.entry.value, after.value);
    if (after) entries.set(key, { entry: after, specRevision: keepsSpec ? before.specRevision : revision, bytes });
    else entries.delete(key);
    return { collection, key, revision, isBulk, before: before?.entry, after };
  }

  #record(changes: readonly Change[], bytes: number): void {
    const revision = this.head.revision + changes.length;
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
