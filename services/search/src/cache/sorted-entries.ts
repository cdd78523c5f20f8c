import { compareText } from '@flotilla/base/json';
import type { Packed } from './packer.ts';

/** One object. `namespace` is empty for a kind that has none. */
export interface Entry {
  readonly namespace: string;
  readonly name: string;
  packed: Packed;
}

export type EntryName = Pick<Entry, 'namespace' | 'name'>;

/** The index of the first entry whose name comes after this one. */
function indexAfter(entries: readonly Entry[], name: string): number {
  let [low, high] = [0, entries.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((entries[middle] as Entry).name <= name) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Outside the generator, where V8 optimizes the loop well. */
function nextMatch(entries: readonly Entry[], from: number, test: (entry: Entry) => boolean): number {
  let index = from;
  while (index < entries.length && !test(entries[index] as Entry)) index++;
  return index;
}

/** Entries in the order of namespace and name, so that a page begins anywhere with no sorting. */
export class SortedEntries {
  readonly #byNamespace = new Map<string, Entry[]>();
  #namespaces?: string[];

  add(entry: Entry): void {
    const entries = this.#byNamespace.get(entry.namespace) ?? [];
    if (entries.length === 0) this.#namespaces = undefined;
    this.#byNamespace.set(entry.namespace, entries);
    entries.splice(indexAfter(entries, entry.name), 0, entry);
  }

  remove(entry: Entry): void {
    const entries = this.#byNamespace.get(entry.namespace) ?? [];
    const index = indexAfter(entries, entry.name) - 1;
    if (entries[index] === entry) entries.splice(index, 1);
    if (entries.length > 0) return;
    this.#byNamespace.delete(entry.namespace);
    this.#namespaces = undefined;
  }

  /** Those that pass the test, in order. `namespaces` must be sorted. */
  *matching(test: (entry: Entry) => boolean, namespaces?: readonly string[], after?: EntryName): Iterable<Entry> {
    for (const namespace of namespaces ?? (this.#namespaces ??= [...this.#byNamespace.keys()].sort(compareText))) {
      if (after && namespace < after.namespace) continue;
      const entries = this.#byNamespace.get(namespace) ?? [];
      const start = namespace === after?.namespace ? indexAfter(entries, after.name) : 0;
      for (let at = nextMatch(entries, start, test); at < entries.length; at = nextMatch(entries, at + 1, test)) {
        yield entries[at] as Entry;
      }
    }
  }
}
