import { FlotillaError } from '@flotilla/base';
import { jsonEqual, withValueAt } from '@flotilla/base/json';
import { entryOf, isWrite, MemoryStore } from '@flotilla/store';
import { LeaseRecord } from './leases.ts';

/** Its host. */
export const STORE = 'store';
/** Short, so that a paused follower falls behind it. */
export const RETENTION = { commits: 60, bytes: Infinity };
const TIMEOUT_MS = 5000;

const apartFromContact = (cluster) => withValueAt(cluster, ['status', 'agent', 'lastContactTime'], '');

const isHeartbeat = ({ value, previous }) =>
  value?.kind === 'Lease' ||
  (value?.status?.agent && previous && jsonEqual(...[value, previous].map(apartFromContact)));

/** The memory store in Redis's place: it can be down, restart, and fail over to a replica that was behind. */
export class Database {
  isDown = false;
  onWrite = () => undefined;
  writes = 0;
  /** Each write but for heartbeats, as `put secrets shop/db`. */
  readonly journal = [];
  /** By collection and key. */
  readonly contents = new Map();
  #undo = [];

  constructor(private readonly time) {
    this.store = new MemoryStore(time, RETENTION);
    this.leases = new LeaseRecord(time);
  }

  get(collection, key) {
    return this.store.get(collection, key);
  }

  async commit(steps, fence, onStored) {
    const result = await this.store.commit(steps, fence);
    const writes = result.outcome === 'committed' ? steps.filter(isWrite) : [];
    if (writes.length === 0) return result;
    onStored?.(writes);
    this.#undo.push(writes.map(({ collection, key }) => [collection, key, this.contents.get(collection)?.get(key)]));
    for (const [index, { collection, key, value }] of writes.entries()) {
      this.#set(collection, key, value && entryOf(key, result.revision - writes.length + index + 1, value));
    }
    this.writes++;
    this.journal.push(
      ...writes
        .filter((write) => !isHeartbeat(write))
        .map(({ action, collection, key }) => `${action} ${collection} ${key}`),
    );
    this.onWrite({ isLoss: false });
    return result;
  }

  /** What has been written so far can no longer be lost. */
  secure() {
    this.#undo = [];
  }

  /** Comes back without up to this many of its last commits, and says how many those were. */
  restart(most) {
    const lost = this.#undo.reverse().slice(0, most);
    for (const write of lost.flat()) this.#set(...write);
    this.secure();
    this.leases.endAll();
    const former = this.store;
    this.store = new MemoryStore(this.time, RETENTION);
    for (const [collection, entries] of this.contents) this.store.load(collection, [...entries.values()]);
    // That sends its followers to list again, here.
    former.beginEpoch();
    this.onWrite({ isLoss: lost.length > 0 });
    return lost.length;
  }

  /** The store as one process has it. A commit calls the `onStored` that the client had when it was sent. */
  connect(network, clock) {
    const options = { to: STORE, from: STORE, timeout: TIMEOUT_MS };
    const call = (serve, more) =>
      network.call(clock, () => (this.isDown ? Promise.reject(down()) : serve()), { ...options, ...more });
    const relayed = ['revision', 'get', 'list', 'leases'].map((method) => [
      method,
      (...args) => call(() => this.store[method](...args)),
    ]);
    const client = {
      ...Object.fromEntries(relayed),
      onStored: undefined,
      holdLeases: (holder, names, ttlMs) =>
        call(async () => {
          const live = await this.store.holdLeases(holder, names, ttlMs);
          this.leases.note(client, holder, ttlMs, live);
          return live;
        }),
      commit: (steps, fence) => {
        const { onStored } = client;
        return call(() => this.commit(steps, fence, onStored), { failure: 'OutcomeUnknown' });
      },
      follow: (...args) => network.stream(clock, this.store.follow(...args), options),
      onLeaseReleased: (listener, signal) => this.store.onLeaseReleased(() => clock.after(1, listener), signal),
    };
    return client;
  }

  #set(collection, key, entry) {
    const entries = this.contents.get(collection) ?? new Map();
    this.contents.set(collection, entries);
    if (entry) entries.set(key, entry);
    else entries.delete(key);
  }
}

const down = () => new FlotillaError('ServiceUnavailable', 'the store is down');
