import { FlotillaError, pause, Scope, systemEnvironment } from '@flotilla/base';
import type { Redis } from 'ioredis';
import type { Batch, CommitResult, Entry, Fence, Holder, KeyRange, Lease, Page, Step } from '../contract.ts';
import {
  DEFAULT_RETENTION,
  expired,
  EXPIRED_LEASE_RETENTION_MS,
  fenced,
  LoggedStore,
  type Retention,
} from '../logged-store.ts';
import { connect, durabilityRisks, keysUnder, requireSupportedVersion } from './connection.ts';
import { type Envelope, plainEnvelope } from './envelope.ts';
import { keyPrefixOf } from './format.ts';
import type { RedisAccess } from './location.ts';
import { Replication } from './replication.ts';
import { defineScripts, type RunScript } from './scripts.ts';

// One read holds Redis up for no more than this.
const READ_COMMITS = 1000;
const READ_BYTES = 4 << 20;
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

const rowsOf = (flat: readonly string[], width: number): string[][] =>
  Array.from({ length: flat.length / width }, (_, row) => flat.slice(row * width, (row + 1) * width));

export class RedisStore extends LoggedStore {
  readonly #run: RunScript;
  private readonly replication: Replication;
  readonly #scope = new Scope();
  readonly #gets = new Map<string, Promise<string[]>>();
  #following: Promise<void>[] = [];

  private constructor(
    private readonly redis: Redis,
    /** A connection of its own, because it spends its time blocked. */
    private readonly listener: Redis,
    private readonly prefix: string,
    private readonly envelope: Envelope,
    private readonly retention: Retention,
    replicas: number,
  ) {
    super();
    this.#run = defineScripts(redis, prefix, () => this.head.revision);
    this.replication = new Replication(redis, this.#run, replicas);
  }

  static async open(options: RedisStoreOptions): Promise<RedisStore> {
    const { envelope = plainEnvelope, retention = DEFAULT_RETENTION, replicas = 0 } = options;
    const prefix = keyPrefixOf(options.prefix);
    // Commands issued in one turn of the event loop go out together, and Redis syncs its file once for all of them.
    const redis = await connect(options, { enableAutoPipelining: true });
    let listener: Redis | undefined;
    try {
      await requireSupportedVersion(redis);
      listener = await connect(options);
      const store = new RedisStore(redis, listener, prefix, envelope, retention, replicas);
      store.head.advance(undefined, await store.revision());
      store.#following = [store.#tail(), store.replication.keepCount(store.#scope.signal)];
      return store;
    } catch (error) {
      redis.disconnect();
      listener?.disconnect();
      throw error;
    }
  }

  durabilityRisks(): Promise<string[]> {
    return durabilityRisks(this.redis);
  }

  /** Every collection that has been written to. */
  async collections(): Promise<string[]> {
    const names = (await keysUnder(this.redis, this.prefix)).map((key) => /^[^:]*:(?:log|keys):(.*)$/s.exec(key)?.[1]);
    return [...new Set(names.flatMap((name) => name ?? []))].sort();
  }

  async revision(): Promise<number> {
    const [, revision] = await this.#get();
    return Number(revision);
  }

  async get(collection: string, key: string): Promise<Entry | undefined> {
    const [, , stored] = await this.#get(collection, key);
    return stored ? this.#entry(collection, key, stored) : undefined;
  }

  async holdLeases(holder: Holder, names: readonly string[], ttlMs: number): Promise<Lease[]> {
    const terms = [holder.id, holder.note, ttlMs, EXPIRED_LEASE_RETENTION_MS];
    const [, ...leases] = await this.#run('holdLeases', [...terms, ...names]);
    return rowsOf(leases, 5).map(([name = '', token = '', id = '', note = '', resumes]) => ({
      name,
      token,
      holder: { id, note },
      resumes: resumes === '' ? undefined : resumes,
    }));
  }

  async close(): Promise<void> {
    this.#scope.end();
    this.listener.disconnect();
    this.redis.disconnect();
    await Promise.all(this.#following);
  }

  protected async apply(steps: readonly Step[], fence?: Fence): Promise<CommitResult> {
    const flat = steps.flatMap((step) => {
      const { action, collection, key, expected } = step;
      return [
        action,
        collection,
        key,
        expected,
        action === 'put' ? this.envelope.seal(step.value, collection, key) : '',
      ];
    });
    const { commits, bytes } = this.retention;
    const replicated = this.replication.begin();
    const [verdict, result] = await this.#run('commit', [
      fence?.name ?? '',
      fence?.token ?? '',
      commits,
      bytes,
      this.replication.needed,
      ...flat,
    ]);
    if (verdict === 'fenced') throw fenced(fence);
    if (verdict === 'unreplicated') {
      throw new FlotillaError(
        'ServiceUnavailable',
        `Redis has ${result ?? 0} replicas online, and writes wait for ${this.replication.needed}`,
      );
    }
    // A conflict too: a client takes "already exists" to mean that its earlier try is safe.
    await replicated();
    return verdict === 'ok'
      ? { outcome: 'committed', revision: Number(result) }
      : { outcome: 'conflict', index: Number(result) };
  }

  protected async scan(collection: string, { prefix, after, limit }: KeyRange): Promise<Page> {
    const [, revision, rest, ...found] = await this.#run('scan', [collection, prefix, after, limit, READ_BYTES]);
    const entries = rowsOf(found, 2).map(([key = '', stored = '']) => this.#entry(collection, key, stored));
    return { revision: Number(revision), entries, more: rest === 'more' };
  }

  protected async readLog(collections: readonly string[], after: number): Promise<Batch> {
    const [verdict, upTo, ...found] = await this.#run('readLog', [after, READ_COMMITS, READ_BYTES, ...collections]);
    if (verdict === 'expired') throw expired(after);
    const changes = rowsOf(found, 5).map(([collection = '', revision, key = '', was, is]) => ({
      collection,
      key,
      revision: Number(revision),
      before: was ? this.#entry(collection, key, was) : undefined,
      after: is ? this.#entry(collection, key, is) : undefined,
    }));
    return { revision: Number(upTo), changes: changes.sort((a, b) => a.revision - b.revision) };
  }

  /** Like reads share one command until the next tick. Nothing from outside is heard before then, so none is stale. */
  #get(...place: string[]): Promise<string[]> {
    if (this.#gets.size === 0) process.nextTick(() => this.#gets.clear());
    const reply = this.#gets.get(place.join(' ')) ?? this.#run('get', place);
    this.#gets.set(place.join(' '), reply);
    return reply;
  }

  #entry(collection: string, key: string, stored: string): Entry {
    const colon = stored.indexOf(':');
    const value = this.envelope.open(stored.slice(colon + 1), collection, key);
    return { key, revision: Number(stored.slice(0, colon)), value };
  }

  /** Keeps the head up with every writer's commits. */
  async #tail(): Promise<void> {
    for (let stored = 0; !this.#scope.ended();) {
      try {
        const from = [`${this.prefix}commits`, `${this.head.revision}-0`];
        const reply = await this.listener.xread('COUNT', READ_COMMITS, 'BLOCK', TAIL_BLOCK_MS, 'STREAMS', ...from);
        for (const [id, [, previous, , collections]] of reply?.[0]?.[1] ?? []) {
          this.head.advance(previous ? Number(previous) : undefined, parseInt(id), collections?.split(' '));
        }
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
