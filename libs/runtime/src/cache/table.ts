import { setImmediate as nextTurn } from 'node:timers/promises';
import { FlotillaError } from '@flotilla/base';
import type { Change } from '@flotilla/controller';
import { differOnlyInStatus, type KubeObject, revisionOf } from '@flotilla/kube';
import type { Entry } from '@flotilla/store';
import type { Logger } from '../log.ts';
import { type CacheSelection, commonProjection, isEverything, isProjected, projectedBy, selects } from './selection.ts';

const OBJECTS_PER_TURN = 2000;

type Origin = Pick<Change, 'listed' | 'isBulk'>;
const LISTED: Origin = { listed: true };

export type Listener<T = KubeObject> = (change: Change<T>) => void;

/** The cached objects of one collection. They are frozen, since every service in the process shares them. */
export class Table {
  readonly objects = new Map<string, KubeObject>();
  readonly listeners = new Set<Listener>();
  /** Called at once, unlike listeners, which wait until the whole transaction is in. */
  readonly #indexers = new Set<Listener>();
  #selections: readonly CacheSelection[] = [];
  /** The selections that it was last listed for, and each set since. A key that all of them select is known. */
  #knownFor: (readonly CacheSelection[])[] = [[]];

  constructor(
    readonly collection: string,
    private readonly log: Logger,
    /** Hears of each index that is left to be built in later turns. */
    private readonly onIndexing: (built: Promise<void>) => void,
  ) {}

  get selections(): readonly CacheSelection[] {
    return this.#selections;
  }

  /** Not knowing must never be mistaken for absence. */
  get(key: string): KubeObject | undefined {
    const object = this.objects.get(key);
    if (object ? !this.#lacksParts(key, object) : this.#knows(key)) return object;
    throw new FlotillaError('ServiceUnavailable', `${this.collection} has not been read yet, for "${key}"`);
  }

  needs(key: string): boolean {
    return selects(this.#selections, key);
  }

  /** Nothing if it has only a part of the object. */
  whole(key: string): KubeObject | undefined {
    const object = this.objects.get(key);
    return object && !isProjected(object) ? object : undefined;
  }

  /** Adds a selection, or replaces one. True if the table has to be listed for it. */
  select(selection: CacheSelection, replaced?: CacheSelection): boolean {
    if (this.#selections.some(isEverything)) return false;
    const kept = (one: CacheSelection) => one !== replaced;
    this.#selections = isEverything(selection) ? [selection] : [...this.#selections.filter(kept), selection];
    if (!replaced) return true;

    this.#knownFor.push(this.#selections);
    // These have not been deleted, so no listener hears of them.
    for (const key of this.objects.keys()) if (!this.needs(key)) this.#store(key, undefined, LISTED);
    return true;
  }

  read(key: string, entry: Entry | undefined, origin: Origin): Change[] {
    const known = this.objects.get(key);
    const isSame = entry?.revision === (known && revisionOf(known));
    if (!this.needs(key) || (isSame && !(known && this.#lacksParts(key, known)))) return [];
    return this.set(key, entry?.value, origin);
  }

  set(key: string, object: KubeObject | undefined, origin: Origin): Change[] {
    if (!this.needs(key)) return [];
    const project = this.#projectionFor(key);
    return [this.#store(key, object && project ? projectedBy(project, object) : object, origin)];
  }

  /** A first list can take a minute to read, in which Redis must still be heard. This takes in the keys that are new. */
  async preload(entries: readonly Entry[]): Promise<Change[]> {
    const changes: Change[] = [];
    for (const [index, entry] of entries.entries()) {
      if (index > 0 && index % OBJECTS_PER_TURN === 0) await nextTurn();
      if (!this.#knows(entry.key)) changes.push(...this.read(entry.key, entry, LISTED));
    }
    return changes;
  }

  /** Takes in a list of the keys with this prefix, which was made for these selections. */
  replace(prefix: string, entries: readonly Entry[], selections: readonly CacheSelection[]): Change[] {
    const listed = new Map(entries.map((entry) => [entry.key, entry]));
    const held = [...this.objects.keys()].filter((key) => key.startsWith(prefix));
    if (selections === this.#selections) this.#knownFor = [selections];
    return [...new Set([...held, ...listed.keys()])].flatMap((key) => this.read(key, listed.get(key), LISTED));
  }

  /**
   * Shows a new indexer each change from now on, and what is already here. Like a list, that can take too long for one turn, so
   * an object may come after its own change. The function that it returns shows the rest at once.
   */
  addIndexer(indexer: Listener): () => void {
    this.#indexers.add(indexer);
    const unseen = this.objects.entries();
    /** True if there may be more. */
    const show = (most: number): boolean => {
      for (const [key, after] of unseen) {
        this.#notify([indexer], { key, object: after, after, listed: true });
        if (--most === 0) return true;
      }
      return false;
    };
    async function showInTurns(): Promise<void> {
      do await nextTurn();
      while (show(OBJECTS_PER_TURN));
    }
    if (show(OBJECTS_PER_TURN)) this.onIndexing(showInTurns());
    return () => void show(Infinity);
  }

  announce(change: Change): void {
    this.#notify(this.listeners, change);
  }

  #knows(key: string): boolean {
    return this.#knownFor.every((selections) => selects(selections, key));
  }

  #projectionFor(key: string): CacheSelection['project'] {
    return commonProjection(this.#selections, key);
  }

  /** Whether it was projected before a view came that needs more of it. */
  #lacksParts(key: string, object: KubeObject): boolean {
    return isProjected(object) && !this.#projectionFor(key);
  }

  #store(key: string, after: KubeObject | undefined, origin: Origin): Change {
    const before = this.objects.get(key);
    if (after) this.objects.set(key, after);
    else this.objects.delete(key);
    const isStatusOnly = before !== undefined && after !== undefined && differOnlyInStatus(before, after);
    const { listed, isBulk } = origin;
    const change = { key, object: (after ?? before) as KubeObject, before, after, listed, isBulk, isStatusOnly };
    this.#notify(this.#indexers, change);
    return change;
  }

  /** A bug that one object trips must not keep the rest of the store from everyone. */
  #notify(listeners: Iterable<Listener>, change: Change): void {
    for (const listener of listeners) {
      try {
        listener(change);
      } catch (err) {
        this.log.error({ collection: this.collection, key: change.key, err }, 'a cache listener failed');
      }
    }
  }
}
