import { FlotillaError, ignoring, pause, Scope, systemEnvironment } from '@flotilla/base';
import type { Redis } from 'ioredis';
import type {
  Batch,
  CommitResult,
  Entry,
  Fence,
  Follower,
  Holder,
  KeyRange,
  Lease,
  Page,
  Step,
  Store,
  StoreHealth,
} from '../contract.ts';
import {
  DEFAULT_RETENTION,
  expired,
  EXPIRED_LEASE_RETENTION_MS,
  LoggedStore,
  type Retention,
} from '../logged-store.ts';
import { Codec } from './codec.ts';
import { connect, failing, requireSupportedVersion } from './connection.ts';
import { diskWarning } from './disk.ts';
import { MissingKeyError } from './encryption.ts';
import { type Envelope, noEnvelope } from './envelope.ts';
import { keyPrefixOf } from './format.ts';
import { durabilityRisks, inspect, type RedisReport } from './inspection.ts';
import type { RedisAccess } from './location.ts';
import { type LoggedWrite, writesIn } from './log-lines.ts';
import { Monitor } from './monitor.ts';
import { READ_BYTES, Reader } from './reader.ts';
import { Replication } from './replication.ts';
import { defineScripts, rowsOf, type RunScript } from './scripts.ts';
import { Writer } from './writer.ts';

const READ_COMMITS = 1000;
/** A follower that is further behind than this asks Redis what it has missed. */
const RECENT_COMMITS = 50;
const TAIL_BLOCK_MS = 2000;
const TAIL_RETRY_MS = 100;

export interface RedisStoreOptions extends RedisAccess {
  /** Keeps several control planes apart in one Redis. */
  readonly prefix?: string;
  readonly envelope?: Envelope;
  readonly retention?: Retention;
  /** A commit is acknowledged once all the replicas have it, and there are at least this many. 0 waits for none. */
  readonly replicas?: number;
}

interface Commit {
  readonly previous: number;
  readonly revision: number;
  readonly writes: readonly LoggedWrite[];
}

export class RedisStore extends LoggedStore {
  readonly beginRead: Store['beginRead'];
  readonly #run: RunScript;
  private readonly replication: Replication;
  readonly #reader: Reader;
  readonly #writer: Writer;
  readonly #monitor: Monitor;
  /** The last commits that the listener has heard of, with none missing between them. */
  #recent: Commit[] = [];
  /** Who held which lease at the last renewal. That seldom changes, and is then not sent again. */
  #terms = { digest: '', rows: [] as string[][] };
  readonly #scope = new Scope();
  readonly #gets = new Map<string, Promise<string[]>>();
  #following: Promise<void>[] = [];

  private constructor(
    private readonly redis: Redis,
    /** A connection of its own, because it spends its time blocked. */
    private readonly listener: Redis,
    private readonly prefix: string,
    envelope: Envelope,
    retention: Retention,
    replicas: number,
    private readonly directory: string | undefined,
  ) {
    super();
    this.#run = defineScripts(redis, prefix, () => this.head.revision);
    this.replication = new Replication(redis, this.#run, replicas);
    const codec = new Codec(envelope);
    this.#reader = new Reader(this.#run, codec);
    this.#writer = new Writer(this.#run, codec, this.#reader, this.replication, retention);
    this.#monitor = new Monitor(this.#run, systemEnvironment.clock, directory);
    this.beginRead = replicas > 0 ? () => this.#beginRead() : undefined;
  }

  static async open(options: RedisStoreOptions): Promise<RedisStore> {
    const { envelope = noEnvelope, retention = DEFAULT_RETENTION, replicas = 0 } = options;
    const prefix = keyPrefixOf(options.prefix);
    const redis = await connect(options);
    let listener: Redis | undefined;
    try {
      await requireSupportedVersion(redis);
      listener = await connect(options);
      const store = new RedisStore(redis, listener, prefix, envelope, retention, replicas, options.directory);
      store.head.advance(undefined, await store.revision());
      await store.#monitor.sample();
      const { signal } = store.#scope;
      store.#following = [store.#tail(), store.replication.keepCount(signal), store.#monitor.keepSampling(signal)];
      return store;
    } catch (error) {
      redis.disconnect();
      listener?.disconnect();
      throw error;
    }
  }

  get health(): StoreHealth {
    return this.#monitor.health;
  }

  async durabilityRisks(): Promise<string[]> {
    return durabilityRisks(await this.inspect());
  }

  /** Throws unless the user's ACL has all that a service needs. */
  async requirePermissions(): Promise<void> {
    await this.#run('checkPermissions', [this.replication.least]);
  }

  async inspect(): Promise<RedisReport> {
    const report = await inspect(this.redis, this.replication.least);
    return { ...report, diskWarning: this.directory && diskWarning(this.directory) };
  }

  /** Every collection that has been written to. */
  async collections(): Promise<string[]> {
    return (await this.redis.smembers(`${this.prefix}collections`).catch(failing(this.redis))).sort();
  }

  async revision(): Promise<number> {
    const [, revision] = await this.#get();
    return Number(revision);
  }

  async get(collection: string, key: string): Promise<Entry | undefined> {
    const [, revision, ...found] = await this.#get(collection, key);
    if (found.length === 0) return undefined;
    const entries = await this.#reader
      .entries(collection, [[key, ...found]], Number(revision))
      .catch(ignoring('Expired'));
    // It has been replaced between two reads, and its bodies have gone.
    return entries ? entries[0] : this.get(collection, key);
  }

  async holdLeases(holder: Holder, names: readonly string[], ttlMs: number): Promise<Lease[]> {
    const seen = this.#terms;
    const asked = [holder.id, holder.note, ttlMs, EXPIRED_LEASE_RETENTION_MS, seen.digest, ...names];
    const [, digest = '', lines = '', ...holders] = await this.#run('holdLeases', asked);
    this.#terms =
      digest === seen.digest ? seen : { digest, rows: lines ? lines.split('\n').map((line) => line.split(' ')) : [] };
    const notes = new Map(rowsOf(holders, 2) as [string, string][]);
    return this.#terms.rows.map(([name = '', token = '', id = '', resumes]) => ({
      name,
      token,
      holder: { id, note: notes.get(id) ?? '' },
      resumes: resumes === '' ? undefined : resumes,
    }));
  }

  async close(): Promise<void> {
    this.#scope.end();
    this.listener.disconnect();
    this.redis.disconnect();
    await Promise.all(this.#following);
  }

  protected apply(steps: readonly Step[], fence?: Fence): Promise<CommitResult> {
    return this.#writer.commit(steps, fence);
  }

  protected async scan(collection: string, { prefix, after, limit }: KeyRange): Promise<Page> {
    const [, revision, rest, ...found] = await this.#run('scan', [collection, prefix, after, limit, READ_BYTES]);
    const entries = await this.#reader.entries(collection, rowsOf(found, 4), Number(revision));
    return { revision: Number(revision), entries, more: rest === 'more' };
  }

  protected async readLog(collections: readonly string[], after: number, follower?: Follower): Promise<Batch> {
    const [verdict, upTo, ...found] = await this.#run('readLog', [after, READ_COMMITS, READ_BYTES, ...collections]);
    if (verdict === 'expired') throw expired(after);
    const writes = rowsOf(found, 2).flatMap(([previous, lines = '']) => writesIn(Number(previous), lines));
    return this.#batchOf(writes, collections, after, Number(upTo), follower);
  }

  protected override readRecent(collections: readonly string[], after: number, follower: Follower): Promise<Batch> {
    const commits = this.#recent.filter(({ revision }) => revision > after);
    const [first, last] = [commits[0], commits.at(-1)];
    if (!first || !last || first.previous > after) return this.readLog(collections, after, follower);
    return this.#batchOf(
      commits.flatMap(({ writes }) => writes),
      collections,
      after,
      last.revision,
      follower,
    );
  }

  async #batchOf(
    writes: readonly LoggedWrite[],
    collections: readonly string[],
    after: number,
    upTo: number,
    follower: Follower = {},
  ): Promise<Batch> {
    const isWanted = ({ collection, key, revision }: LoggedWrite) =>
      revision > after && collections.includes(collection) && follower.wants?.(collection, key) !== false;
    const changes = await this.#reader.changes(writes.filter(isWanted), after, follower).catch((error: unknown) => {
      // The log keeps values from before a key was retired.
      throw error instanceof MissingKeyError ? expired(after) : error;
    });
    return { revision: upTo, changes };
  }

  /** Replicas that confirm an empty commit have all that came before it, and follow no other primary. */
  #beginRead(): (fence?: Fence) => Promise<void> {
    const { stream } = this.redis;
    return async (fence) => {
      const isConfirmed = await this.commit([], fence).catch(ignoring('OutcomeUnknown'));
      if (isConfirmed && this.redis.stream === stream) return;
      throw new FlotillaError('ServiceUnavailable', "Redis's replicas did not confirm that it is the primary");
    };
  }

  /** Like reads share one command until the next tick. Nothing from outside is heard before then, so none is stale. */
  #get(...place: string[]): Promise<string[]> {
    if (this.#gets.size === 0) process.nextTick(() => this.#gets.clear());
    const reply = this.#gets.get(place.join(' ')) ?? this.#run('get', place);
    this.#gets.set(place.join(' '), reply);
    return reply;
  }

  /** One with no previous revision begins an epoch. */
  #hear(revision: number, previous: number | undefined, lines: string): void {
    const writes = writesIn(previous ?? 0, lines);
    const kept = previous === this.head.revision ? this.#recent.slice(1 - RECENT_COMMITS) : [];
    this.#recent = previous === undefined ? [] : [...kept, { previous, revision, writes }];
    this.head.advance(
      previous,
      revision,
      writes.map(({ collection }) => collection),
    );
  }

  /** Keeps the head up with every writer's commits, and hears of leases that are given up. */
  async #tail(): Promise<void> {
    const [commits, releases] = [`${this.prefix}commits`, `${this.prefix}releases`];
    for (let stored = 0, lastRelease = '0'; !this.#scope.ended();) {
      try {
        const from = [commits, releases, `${this.head.revision}-0`, lastRelease];
        const reply = await this.listener.xread('COUNT', READ_COMMITS, 'BLOCK', TAIL_BLOCK_MS, 'STREAMS', ...from);
        const entries = new Map(reply);
        for (const [id, fields] of entries.get(commits) ?? []) {
          this.#hear(parseInt(id), fields[1] ? Number(fields[1]) : undefined, fields.at(-1) ?? '');
        }
        for ([lastRelease] of entries.get(releases) ?? []) this.announceRelease();
        if (reply) continue;
        // The listener has missed a commit, so it is on a server that the other connection has left.
        if (stored > this.head.revision) this.listener.disconnect(true);
        // Only a script begins a new epoch, and an idle process may run no other.
        stored = await this.revision();
      } catch {
        // Callers learn of an outage from their own commands.
        await pause(systemEnvironment.clock, TAIL_RETRY_MS, this.#scope.signal);
      }
    }
  }
}
