import { compareText, stringifyJson } from '@flotilla/base/json';
import type { Cluster } from '@flotilla/kinds/cluster';
import { isTerminating } from '@flotilla/kube';
import { Memo } from './memo.ts';

/** Bound the memory that the columns of one fact take. */
const MAX_CELLS = 2_000_000;
const MAX_COLUMNS = 20_000;

export interface Member {
  readonly name: string;
  /** Its place in every column. */
  readonly index: number;
  readonly isLeaving: boolean;
}

/** One fact about each member. */
export type Column<T> = readonly T[];

/** The clusters, without their room, which changes far more often than the rest. */
export class Fleet {
  /** In name order. */
  readonly members: readonly Member[];
  readonly #clusters: readonly Cluster[];
  readonly #columns = new Map<unknown, Memo<Column<unknown>>>();

  constructor(clusters: readonly Cluster[]) {
    this.#clusters = clusters.toSorted((a, b) => compareText(a.metadata.name, b.metadata.name));
    this.members = this.#clusters.map((cluster, index) => ({
      name: cluster.metadata.name,
      index,
      isLeaving: isTerminating(cluster),
    }));
  }

  /** Worked out once, however many bindings ask it of the same input. */
  column<Input, T>(fact: (cluster: Cluster, input: Input) => T, input: Input): Column<T> {
    const make = () => this.#clusters.map((cluster) => fact(cluster, input));
    let known = this.#columns.get(fact);
    if (!known) this.#columns.set(fact, (known = new Memo(Math.min(MAX_CELLS / this.members.length, MAX_COLUMNS))));
    return known.get(typeof input === 'object' ? stringifyJson(input) : String(input), make) as Column<T>;
  }
}
