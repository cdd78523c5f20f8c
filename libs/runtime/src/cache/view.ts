import { type Change, Channel, type Lister } from '@flotilla/controller';
import type { KubeObject } from '@flotilla/kube';
import type { Listener, Table } from './table.ts';

export interface Index<T> {
  get(value: string): T[];
  has(value: string): boolean;
  values(): Iterable<string>;
}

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
      signal?.addEventListener('abort', () => table.listeners.delete(listener as Listener), { once: true });
    });
  }

  /** Looks objects up by each of the values that `valuesOf` gives for them. */
  index(valuesOf: (object: T) => readonly (string | undefined)[]): Index<T> {
    const groups = new Map<string, Set<T>>();
    const update = ({ before, after }: { before?: T; after?: T }) => {
      // Adding first keeps a group of one from being made anew at each write.
      for (const value of after ? valuesOf(after) : []) {
        if (value !== undefined && !groups.get(value)?.add(after as T)) groups.set(value, new Set([after as T]));
      }
      for (const value of before ? valuesOf(before) : []) {
        const group = value === undefined ? undefined : groups.get(value);
        if (group?.delete(before as T) && group.size === 0) groups.delete(value as string);
      }
    };
    this.#onEachTable((table) => table.addIndexer(update as Listener));
    return {
      get: (value) => [...(groups.get(value) ?? [])],
      has: (value) => groups.has(value),
      values: () => groups.keys(),
    };
  }

  /** Splits the view into listers, each of which hears only of its own objects. None may change its group. */
  groupBy(groupOf: (object: T) => string): (group: string) => Lister<T> {
    const index = this.index((object) => [groupOf(object)]);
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

  #onEachTable(setup: (table: Table) => void): void {
    this.#setups.push(setup);
    this.#tables.forEach(setup);
  }
}
