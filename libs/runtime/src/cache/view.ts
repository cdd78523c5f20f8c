import { onAbort } from '@flotilla/base';
import { jsonEqual } from '@flotilla/base/json';
import { type Change, Channel, type Lister } from '@flotilla/controller';
import type { KubeObject } from '@flotilla/kube';
import { Multimap } from './multimap.ts';
import type { Listener, Table } from './table.ts';

export interface Index<T> {
  get(value: string): T[];
  has(value: string): boolean;
  /** Without looking the objects up. */
  count(value: string): number;
  values(): Iterable<string>;
}

type ValuesOf<T> = (object: T) => readonly (string | undefined)[];

/** A typed window on one or more tables, such as a namespaced kind and its cluster-scoped twin. */
export class View<T extends KubeObject> implements Lister<T> {
  readonly #tables = new Set<Table>();
  /** What has been set up on each table so far, kept for the tables still to come. */
  readonly #setups: ((table: Table) => void)[] = [];

  constructor(
    tables: readonly Table[],
    readonly name = tables[0]?.collection ?? '',
  ) {
    for (const table of tables) this.include(table);
  }

  include(table: Table): void {
    if (this.#tables.has(table)) return;
    this.#tables.add(table);
    for (const setup of this.#setups) setup(table);
  }

  get(key: string): T | undefined {
    for (const table of this.#tables) {
      const object = table.get(key);
      if (object) return object as T;
    }
    return undefined;
  }

  get size(): number {
    return [...this.#tables].reduce((sum, { objects }) => sum + objects.size, 0);
  }

  keys(): string[] {
    return [...this.#tables].flatMap((table) => [...table.objects.keys()]);
  }

  values(): T[] {
    const values: KubeObject[] = [];
    for (const { objects } of this.#tables) for (const object of objects.values()) values.push(object);
    return values as T[];
  }

  /** Listeners run once a whole batch of transactions is in the cache. */
  subscribe(listener: Listener<T>, signal?: AbortSignal): void {
    this.#onEachTable((table) => {
      table.listeners.add(listener as Listener);
      if (signal) onAbort(signal, () => table.listeners.delete(listener as Listener));
    });
  }

  /** Looks objects up by each of the values that `valuesOf` gives for them. */
  index(valuesOf: ValuesOf<T>): Index<T> {
    return this.#index(valuesOf, true);
  }

  /** The same, for values that do not depend on the status. Most writes then cost it nothing. */
  indexBySpec(valuesOf: ValuesOf<T>): Index<T> {
    return this.#index(valuesOf, false);
  }

  /** Splits the view into listers, each of which hears only of its own objects. None may change its group. */
  groupBy(groupOf: (object: T) => string): (group: string) => Lister<T> {
    const index = this.indexBySpec((object) => [groupOf(object)]);
    const channels = new Map<string, Channel<Change<T>>>();
    this.subscribe((change) => channels.get(groupOf(change.object))?.emit(change));
    return (group) => ({
      name: this.name,
      get: (key) => [this.get(key)].find((object) => object && groupOf(object) === group),
      values: () => index.get(group),
      subscribe(listener, signal) {
        const channel = channels.get(group) ?? new Channel<Change<T>>(group);
        channels.set(group, channel);
        channel.subscribe(listener, signal);
      },
    });
  }

  #index(valuesOf: ValuesOf<T>, readsStatus: boolean): Index<T> {
    /** Only for the tables that have had a value. */
    const keysByTable = new Map<Table, Multimap>();
    function keysIn(table: Table): Multimap {
      const keys = keysByTable.get(table) ?? new Multimap();
      keysByTable.set(table, keys);
      return keys;
    }
    const finishers: (() => void)[] = [];
    /** A reader that has not waited for the cache to be filled still gets the whole index. */
    function finished(): Map<Table, Multimap> {
      while (finishers.length > 0) finishers.pop()?.();
      return keysByTable;
    }
    this.#onEachTable((table) => {
      const finish = table.addIndexer(({ key, before, after, isStatusOnly }) => {
        if (isStatusOnly && !readsStatus) return;
        const old = before ? valuesOf(before as T) : [];
        const current = after ? valuesOf(after as T) : [];
        if (jsonEqual(old, current)) return;
        for (const value of old) if (value !== undefined) keysIn(table).delete(value, key);
        for (const value of current) if (value !== undefined) keysIn(table).add(value, key);
      });
      finishers.push(finish);
    });
    return {
      get(value) {
        const found: T[] = [];
        for (const [{ objects }, keys] of finished()) {
          for (const key of keys.get(value)) found.push(objects.get(key) as T);
        }
        return found;
      },
      has(value) {
        for (const keys of finished().values()) if (keys.has(value)) return true;
        return false;
      },
      count: (value) => [...finished().values()].reduce((sum, keys) => sum + keys.count(value), 0),
      values: () => new Set([...finished().values()].flatMap((keys) => [...keys.values()])),
    };
  }

  #onEachTable(setup: (table: Table) => void): void {
    this.#setups.push(setup);
    this.#tables.forEach(setup);
  }
}
