import { FlotillaError } from '@flotilla/base';
import {
  type Batch,
  type CommitResult,
  type Entry,
  type Fence,
  type Follower,
  type Holder,
  isWrite,
  type KeyRange,
  type Lease,
  type Page,
  type Step,
  type Store,
} from './contract.ts';
import { Head } from './head.ts';

const CHUNK_LENGTH = 500;

/** How much history is kept for followers and paged lists. The first limit reached counts. */
export interface Retention {
  readonly commits: number;
  /** Of what only the log still needs, such as values that have been replaced. */
  readonly bytes: number;
}
export const DEFAULT_RETENTION: Retention = { commits: 20_000, bytes: 64 << 20 };

/** How long a lease that has run out is remembered, for its holder to resume. */
export const EXPIRED_LEASE_RETENTION_MS = 10 * 60_000;

/** Keys sort by their UTF-8 bytes, as in Redis. */
export const compareKeys = (a: string, b: string): number => Buffer.compare(Buffer.from(a), Buffer.from(b));

export const expired = (revision: number) =>
  new FlotillaError('Expired', `the store has no history from revision ${revision}: list again`);

export const fenced = (fence?: Fence) => new FlotillaError('Fenced', `lease ${fence?.name ?? ''} is no longer held`);

/** Builds consistent lists and followers from two short reads: a scan of the present, and a stretch of the log. */
export abstract class LoggedStore implements Store {
  protected readonly head = new Head();
  readonly #releaseListeners = new Set<() => void>();

  abstract revision(): Promise<number>;
  abstract get(collection: string, key: string): Promise<Entry | undefined>;
  abstract holdLeases(holder: Holder, names: readonly string[], ttlMs: number): Promise<Lease[]>;
  abstract close(): Promise<void>;
  protected abstract apply(steps: readonly Step[], fence?: Fence): Promise<CommitResult>;
  /** Current entries. It may stop short of the limit, but returns at least one if there is one. */
  protected abstract scan(collection: string, range: KeyRange): Promise<Page>;
  /** The next changes. It may stop short of the current revision, but only between transactions. */
  protected abstract readLog(collections: readonly string[], after: number, follower?: Follower): Promise<Batch>;

  /** The same, for a follower that has only just been told of them. */
  protected readRecent(collections: readonly string[], after: number, follower: Follower): Promise<Batch> {
    return this.readLog(collections, after, follower);
  }

  leases(): Promise<Lease[]> {
    return this.holdLeases({ id: '', note: '' }, [], 0);
  }

  onLeaseReleased(listener: () => void, signal: AbortSignal): void {
    this.#releaseListeners.add(listener);
    signal.addEventListener('abort', () => this.#releaseListeners.delete(listener));
  }

  protected announceRelease(): void {
    for (const listener of this.#releaseListeners) listener();
  }

  async commit(steps: readonly Step[], fence?: Fence): Promise<CommitResult> {
    const written = steps.filter(isWrite).map((step) => `${step.collection}/${step.key}`);
    if (new Set(written).size < written.length) throw new FlotillaError('InternalError', 'a commit writes a key twice');
    return this.apply(steps, fence);
  }

  async list(collection: string, options: Partial<KeyRange> & { revision?: number } = {}): Promise<Page> {
    const { prefix = '', limit = Infinity } = options;
    let { after = '', revision } = options;
    if (compareKeys(after, prefix) < 0) after = '';
    let replayedTo = revision;
    const entries: Entry[] = [];
    /** What the keys that have changed since `revision` held then. */
    const originals = new Map<string, Entry | undefined>();

    for (let more = true; more && entries.length <= limit;) {
      const wanted = Math.min(limit - entries.length + 1, CHUNK_LENGTH);
      const chunk = await this.scan(collection, { prefix, after, limit: wanted });
      revision ??= chunk.revision;
      if (revision > chunk.revision) throw expired(revision);
      for (replayedTo ??= revision; replayedTo < chunk.revision;) {
        const batch: Batch = await this.readLog([collection], replayedTo);
        for (const { key, before } of batch.changes) if (!originals.has(key)) originals.set(key, before);
        replayedTo = batch.revision;
      }
      for (const entry of rewind(chunk, originals, prefix, after)) entries.push(entry);
      after = chunk.entries.at(-1)?.key ?? after;
      more = chunk.more;
    }
    return { revision: revision ?? 0, entries: entries.slice(0, limit), more: entries.length > limit };
  }

  async *follow(
    collections: readonly string[],
    after: number,
    signal: AbortSignal,
    follower: Follower = {},
  ): AsyncIterable<Batch> {
    const { knownUpTo } = follower;
    for (let batch = await this.readLog(collections, after, follower); ;) {
      yield batch;
      await this.head.passed(batch.revision, signal);
      const known = knownUpTo ? Math.max(batch.revision, await knownUpTo()) : batch.revision;
      batch = this.head.isQuietSince(known, collections)
        ? { revision: Math.max(this.head.revision, known), changes: [] }
        : await this.readRecent(collections, known, follower);
    }
  }
}

/** The chunk's stretch of keys with later changes undone. */
function rewind(chunk: Page, originals: Map<string, Entry | undefined>, prefix: string, after: string) {
  if (originals.size === 0) return chunk.entries;
  const last = chunk.more ? chunk.entries.at(-1)?.key : undefined;
  const isCovered = (key: string) =>
    key.startsWith(prefix) && compareKeys(key, after) > 0 && (last === undefined || compareKeys(key, last) <= 0);
  const restored = [...originals.values()].filter((entry) => entry !== undefined).filter(({ key }) => isCovered(key));
  const untouched = chunk.entries.filter(({ key }) => !originals.has(key));
  return [...untouched, ...restored].sort((a, b) => compareKeys(a.key, b.key));
}
