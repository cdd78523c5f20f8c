// Pod addresses that mean one thing in one cluster, and another in the next.
import { type Cluster, MAX_POD_RANGES } from '@flotilla/kinds/cluster';
import type { Provider } from '@flotilla/kinds/endpoint-slice';
import { type AddressRange, byFirstAddress, mergedRanges } from '@flotilla/kube';

export interface ClusterRange extends AddressRange {
  readonly cluster: string;
}

const endOf = (range: AddressRange | undefined) => (range ? range.first + range.size : 0n);

/** Pairs of which at least one is a provider's. Each range is paired once at most, with one that contains it. */
export function overlappingRanges(
  providers: readonly Cluster[],
  consumers: readonly Cluster[],
): (readonly [ClusterRange, ClusterRange])[] {
  const providing = new Set(providers.map(({ metadata }) => metadata.name));
  const ranges = [...providers, ...consumers.filter(({ metadata }) => !providing.has(metadata.name))]
    .flatMap(({ metadata: { name: cluster }, status }) =>
      mergedRanges(status?.nodeSummary?.podCIDRs?.slice(0, MAX_POD_RANGES) ?? []).map((one) => ({ ...one, cluster })),
    )
    .sort(byFirstAddress);
  // Of the ranges so far, those that reach furthest.
  let [ofAny, ofProviders]: (ClusterRange | undefined)[] = [];
  return ranges.flatMap((range) => {
    const isProviders = providing.has(range.cluster);
    const rival = isProviders ? ofAny : ofProviders;
    if (endOf(range) > endOf(ofAny)) ofAny = range;
    if (isProviders && endOf(range) > endOf(ofProviders)) ofProviders = range;
    return rival && range.first < endOf(rival) ? [[rival, range] as const] : [];
  });
}

/** The first address that two providers both have. */
export function sharedAddress(providers: readonly Provider[]): { address: string; clusters: string[] } | undefined {
  const owners = new Map<string, string>();
  for (const { cluster, slices } of providers) {
    const { name } = cluster.metadata;
    const ofPods = slices.filter(({ addressType }) => addressType !== 'FQDN');
    for (const address of ofPods.flatMap(({ endpoints = [] }) => endpoints).flatMap(({ addresses }) => addresses)) {
      const owner = owners.get(address) ?? name;
      if (owner !== name) return { address, clusters: [owner, name] };
      owners.set(address, name);
    }
  }
  return undefined;
}
