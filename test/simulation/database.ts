import { FlotillaError } from '@flotilla/base';
import { jsonEqual, withValueAt } from '@flotilla/base/json';
import { entryOf, isWrite, MemoryStore } from '@flotilla/store';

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
  }

  get(collection, key) {
    return this.store.get(collection, key);
  }

  async commit(steps, fence) {
    const result = await this.store.commit(steps, fence);
    const writes = result.outcome === 'committed' ? steps.filter(isWrite) : [];
    if (writes.length === 0) return result;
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
    const former = this.store;
    this.store = new MemoryStore(this.time, RETENTION);
    for (const [collection, entries] of this.contents) this.store.load(collection, [...entries.values()]);
    // That sends its followers to list again, here.
    former.beginEpoch();
    this.onWrite({ isLoss: lost.length > 0 });
    return lost.length;
  }

  /** The store as one process has it. */
  connect(network, clock) {
    const call = (serve, failure) =>
      network.call(clock, () => (this.isDown ? Promise.reject(down()) : serve()), { timeout: TIMEOUT_MS, failure });
    const relayed = ['revision', 'get', 'list', 'holdLeases', 'leases'].map((method) => [
      method,
      (...args) => call(() => this.store[method](...args)),
    ]);
    return {
      ...Object.fromEntries(relayed),
      commit: (steps, fence) => call(() => this.commit(steps, fence), 'OutcomeUnknown'),
      onLeaseReleased: (listener, signal) => this.store.onLeaseReleased(() => clock.after(1, listener), signal),
      follow: (...args) => network.stream(clock, this.store.follow(...args)),
    };
  }

  #set(collection, key, entry) {
    const entries = this.contents.get(collection) ?? new Map();
    this.contents.set(collection, entries);
    if (entry) entries.set(key, entry);
    else entries.delete(key);
  }
}

const down = () => new FlotillaError('ServiceUnavailable', 'the store is down');
