import { setImmediate as nextTurn } from 'node:timers/promises';
import { FlotillaError } from '@flotilla/base';
import { deepFreeze } from '@flotilla/base/json';
import { type KubeObject, revisionOf } from '@flotilla/kube';
import { decodeObject, type Entry } from '@flotilla/store';
import type { Logger } from '../log.ts';

const OBJECTS_PER_TURN = 2000;

export interface ObjectChange<T = KubeObject> {
  readonly key: string;
  /** The object as it now is, or as it last was. */
  readonly object: T;
  readonly before?: T;
  readonly after?: T;
  /** Set when a list found it, and so it may be old news. */
  readonly listed: boolean;
}

export type Listener<T = KubeObject> = (change: ObjectChange<T>) => void;

/** The cached objects of one collection. They are frozen, since every service in the process shares them. */
export class Table {
  filled = false;
  readonly objects = new Map<string, KubeObject>();
  /** Called at once, unlike listeners, which wait until the whole transaction is in. */
  readonly #indexers = new Set<Listener>();
  readonly listeners = new Set<Listener>();

  constructor(
    readonly collection: string,
    private readonly log: Logger,
  ) {}

  /** Not knowing yet must never be mistaken for absence. */
  get contents(): ReadonlyMap<string, KubeObject> {
    if (!this.filled) throw new FlotillaError('ServiceUnavailable', `${this.collection} has not been read yet`);
    return this.objects;
  }

  read(key: string, entry: Entry | undefined, listed: boolean): ObjectChange[] {
    const known = this.objects.get(key);
    if (entry?.revision === (known && revisionOf(known))) return [];
    return this.set(key, entry && deepFreeze(decodeObject(entry)), listed);
  }

  set(key: string, after: KubeObject | undefined, listed: boolean): ObjectChange[] {
    const before = this.objects.get(key);
    if (after) this.objects.set(key, after);
    else this.objects.delete(key);
    const change = { key, object: (after ?? before) as KubeObject, before, after, listed };
    this.#tell(this.#indexers, change);
    return [change];
  }

  /** A first list can take a minute to read, in which Redis must still be heard. Until it is in, the table is not filled. */
  async preload(entries: readonly Entry[]): Promise<ObjectChange[]> {
    const changes: ObjectChange[] = [];
    for (const [index, entry] of (this.filled ? [] : entries).entries()) {
      if (index > 0 && index % OBJECTS_PER_TURN === 0) await nextTurn();
      changes.push(...this.read(entry.key, entry, true));
    }
    return changes;
  }

  replace(entries: readonly Entry[]): ObjectChange[] {
    const listed = new Map(entries.map((entry) => [entry.key, entry]));
    this.filled = true;
    return [...new Set([...this.objects.keys(), ...listed.keys()])].flatMap((key) =>
      this.read(key, listed.get(key), true),
    );
  }

  /** Shows a new indexer what is already here, and from then on each change. */
  addIndexer(indexer: Listener): void {
    for (const [key, after] of this.objects) this.#tell([indexer], { key, object: after, after, listed: true });
    this.#indexers.add(indexer);
  }

  announce(change: ObjectChange): void {
    this.#tell(this.listeners, change);
  }

  /** A bug that one object trips must not keep the rest of the store from everyone. */
  #tell(listeners: Iterable<Listener>, change: ObjectChange): void {
    for (const listener of listeners) {
      try {
        listener(change);
      } catch (err) {
        this.log.error({ collection: this.collection, key: change.key, err }, 'a cache listener failed');
      }
    }
  }
}
