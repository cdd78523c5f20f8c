import { compareText } from '@flotilla/base/json';
import { bitsOfLabels, type LabelBits } from './label-bits.ts';
import type { Packed } from './packer.ts';

/** One object. `namespace` is empty for a kind that has none. */
export interface Entry {
  readonly namespace: string;
  readonly name: string;
  packed: Packed;
}

export type EntryName = Pick<Entry, 'namespace' | 'name'>;

export interface Filter {
  /** An entry that lacks any of them is not tested. */
  readonly bits: LabelBits;
  readonly test: (entry: Entry) => boolean;
}

/** The entries of one namespace, by name. `bits` has the two numbers of each. */
interface Run {
  readonly entries: Entry[];
  readonly bits: number[];
}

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
function nextMatch({ entries, bits }: Run, from: number, { bits: [ofKeys, ofValues], test }: Filter): number {
  let index = from;
  for (; index < entries.length; index++) {
    const lacking = (ofKeys & ~(bits[2 * index] as number)) | (ofValues & ~(bits[2 * index + 1] as number));
    if (lacking === 0 && test(entries[index] as Entry)) break;
  }
  return index;
}

/** Entries in the order of namespace and name, so that a page begins anywhere with no sorting. */
export class SortedEntries {
  readonly #byNamespace = new Map<string, Run>();
  #namespaces?: string[];

  add(entry: Entry): void {
    const run = this.#byNamespace.get(entry.namespace) ?? { entries: [], bits: [] };
    if (run.entries.length === 0) this.#namespaces = undefined;
    this.#byNamespace.set(entry.namespace, run);
    const index = indexAfter(run.entries, entry.name);
    run.entries.splice(index, 0, entry);
    run.bits.splice(2 * index, 0, ...bitsOfLabels(entry.packed.labels));
  }

  /** The entry need not have been added. */
  update(entry: Entry, packed: Packed): void {
    entry.packed = packed;
    const found = this.#find(entry);
    found?.run.bits.splice(2 * found.index, 2, ...bitsOfLabels(packed.labels));
  }

  remove(entry: Entry): void {
    const found = this.#find(entry);
    if (!found) return;
    found.run.entries.splice(found.index, 1);
    found.run.bits.splice(2 * found.index, 2);
    if (found.run.entries.length > 0) return;
    this.#byNamespace.delete(entry.namespace);
    this.#namespaces = undefined;
  }

  /** Those that pass the filter, in order. `namespaces` must be sorted. */
  *matching(filter: Filter, namespaces?: readonly string[], after?: EntryName): Iterable<Entry> {
    for (const namespace of namespaces ?? (this.#namespaces ??= [...this.#byNamespace.keys()].sort(compareText))) {
      const run = this.#byNamespace.get(namespace);
      if (!run || (after && namespace < after.namespace)) continue;
      const start = namespace === after?.namespace ? indexAfter(run.entries, after.name) : 0;
      for (let at = nextMatch(run, start, filter); at < run.entries.length; at = nextMatch(run, at + 1, filter)) {
        yield run.entries[at] as Entry;
      }
    }
  }

  #find(entry: Entry) {
    const run = this.#byNamespace.get(entry.namespace);
    const index = indexAfter(run?.entries ?? [], entry.name) - 1;
    return run?.entries[index] === entry ? { run, index } : undefined;
  }
}
