// Whose endpoints are kept from the other clusters. That a cluster is not Ready is no cause: it may be only this control
// plane that cannot reach it.
import { conditionOf, isTerminating } from '@flotilla/kube';
import { type Cluster, describeTaint, DRAINING_TAINT, isUp, type Taint } from '../cluster/index.ts';
import { TRAFFIC_CONTROL } from '../remedy/index.ts';
import { countEndpoints, type EndpointSlice } from './slice.ts';

/** Clusters that are cut off together are not all found out at once. */
const OUTAGE_SPREAD_MS = 60_000;

const evictingTaints = ({ spec }: Cluster) => spec.taints?.filter(({ effect }) => effect === 'NoExecute') ?? [];
const hasAnswered = ({ status }: Cluster) => status?.kubernetesVersion !== undefined;

function downSince(cluster: Cluster): number {
  const failed = ['Responding', 'Ready'].flatMap((type) => conditionOf(cluster, type) ?? []);
  const times = failed.filter(({ status }) => status !== 'True').map((one) => Date.parse(one.lastTransitionTime));
  return Math.min(...times);
}

/** Since when more than half of the fleet has looked down, or Infinity. */
function outageSince(fleet: readonly Cluster[]): number {
  const counted = fleet.filter((cluster) => hasAnswered(cluster) && !isTerminating(cluster));
  const times = counted.filter((cluster) => !isUp(cluster)).map(downSince);
  return times.sort((a, b) => a - b)[Math.floor(counted.length / 2)] ?? Infinity;
}

/** All of a Cluster that `withdrawalCauses` and `providerStates` go by, for a watch. */
export const withdrawalInputsOf = (cluster: Cluster): unknown => [
  isTerminating(cluster),
  evictingTaints(cluster),
  cluster.status?.remedyActions,
  hasAnswered(cluster),
  isUp(cluster) || downSince(cluster),
];

/**
 * By cluster, why its endpoints are to be withdrawn. A ClusterTaintPolicy taints whatever this control plane cannot reach.
 * So while most of the fleet looks down, which is also when nothing is evicted, a taint that came with that is no cause.
 */
export function withdrawalCauses(fleet: readonly Cluster[]): ReadonlyMap<string, string> {
  const doubtedFrom = outageSince(fleet) - OUTAGE_SPREAD_MS;
  function causeOn(cluster: Cluster): string | undefined {
    if (isTerminating(cluster)) return 'it is leaving the fleet';
    if (cluster.status?.remedyActions?.includes(TRAFFIC_CONTROL)) return 'a Remedy has given it TrafficControl';
    const isDoubted = ({ key, timeAdded = '' }: Taint) =>
      key !== DRAINING_TAINT && !isUp(cluster) && Date.parse(timeAdded) >= doubtedFrom;
    const taint = evictingTaints(cluster).find((one) => !isDoubted(one));
    return taint && `it has the taint ${describeTaint(taint)}`;
  }
  return new Map(
    fleet.flatMap((cluster) => {
      const cause = causeOn(cluster);
      return cause ? [[cluster.metadata.name, cause] as const] : [];
    }),
  );
}

export interface Provider {
  readonly cluster: Cluster;
  readonly slices: readonly EndpointSlice[];
}

export interface ProviderState {
  readonly isWithdrawn: boolean;
  /** With this and not withdrawn, it has the last ready endpoints. */
  readonly cause?: string;
}

/** The providers of one service. If only those with a cause have ready endpoints, they stay: those that answer, if any do. */
export function providerStates<T extends Provider>(
  providers: readonly T[],
  causes: ReadonlyMap<string, string>,
): (T & ProviderState)[] {
  const causeOf = ({ cluster }: T) => causes.get(cluster.metadata.name);
  const ready = providers.filter(({ slices }) => countEndpoints(slices).ready > 0);
  const answering = ready.filter(({ cluster }) => isUp(cluster));
  const spared = ready.every(causeOf) ? (answering.length > 0 ? answering : ready) : [];
  return providers.map((one) => {
    const cause = causeOf(one);
    return { ...one, cause, isWithdrawn: cause !== undefined && !spared.includes(one) };
  });
}
