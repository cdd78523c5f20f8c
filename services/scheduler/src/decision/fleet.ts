import { type Cluster, compareText, isTerminating, type Placement, stringifyJson } from '@flotilla/model';
import { type Profile, profileOf } from './profile.ts';

/** Bounds the memory that remembered placements take, in profiles. */
const MOST_PROFILES = 500_000;

/** A cluster as one placement sees it. It leaves out room, which changes far more often than the rest. */
export interface Member extends Profile {
  readonly name: string;
  readonly isLeaving: boolean;
  /** Each as `apiVersion/Kind`. */
  readonly apis: ReadonlySet<string>;
}

export const apisOf = ({ status }: Cluster): Set<string> =>
  new Set(
    status?.apiEnablements?.flatMap(({ groupVersion, resources = [] }) =>
      resources.map(({ kind }) => `${groupVersion}/${kind}`),
    ),
  );

/** The clusters, compiled once. Each placement is compiled against them once too, however many bindings have it. */
export class Fleet {
  readonly #clusters: readonly { cluster: Cluster; apis: ReadonlySet<string> }[];
  readonly #byPlacement = new Map<string, readonly Member[]>();

  constructor(clusters: readonly Cluster[]) {
    this.#clusters = clusters
      .toSorted((a, b) => compareText(a.metadata.name, b.metadata.name))
      .map((cluster) => ({ cluster, apis: apisOf(cluster) }));
  }

  /** In name order. */
  seenBy(placement: Placement): readonly Member[] {
    const key = stringifyJson(placement);
    const known = this.#byPlacement.get(key);
    if (known) return known;
    if (this.#byPlacement.size * (this.#clusters.length + 1) > MOST_PROFILES) this.#byPlacement.clear();
    const members = this.#clusters.map(({ cluster, apis }) => ({
      name: cluster.metadata.name,
      isLeaving: isTerminating(cluster),
      apis,
      ...profileOf(cluster, placement),
    }));
    this.#byPlacement.set(key, members);
    return members;
  }
}
