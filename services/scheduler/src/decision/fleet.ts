import { type Amounts, type Cluster, compareText, freeResourcesOf } from '@flotilla/model';

/** A cluster, with what decisions ask of it worked out once. */
export interface Member {
  readonly name: string;
  readonly cluster: Cluster;
  /** Each as `apiVersion/Kind`. */
  readonly apis: ReadonlySet<string>;
  /** May be negative. */
  readonly free: Amounts;
}

/** In name order. */
export type Fleet = readonly Member[];

function compile(cluster: Cluster): Member {
  const { apiEnablements = [] } = cluster.status ?? {};
  const apis = apiEnablements.flatMap(({ groupVersion, resources = [] }) =>
    resources.map(({ kind }) => `${groupVersion}/${kind}`),
  );
  return { name: cluster.metadata.name, cluster, apis: new Set(apis), free: freeResourcesOf(cluster) };
}

const compiled = new WeakMap<Cluster, Member>();

export function fleetOf(clusters: readonly Cluster[]): Fleet {
  const members = clusters.map((cluster) => {
    const member = compiled.get(cluster) ?? compile(cluster);
    compiled.set(cluster, member);
    return member;
  });
  return members.sort((a, b) => compareText(a.name, b.name));
}
