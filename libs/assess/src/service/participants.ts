// The clusters that a MultiClusterService has in each role, and those of them that cannot take part.
import { compareText } from '@flotilla/base/json';
import { type Cluster, takesNamespace } from '@flotilla/kinds/cluster';
import { servesSlices } from '@flotilla/kinds/endpoint-slice';
import { clustersNamedBy, type MultiClusterService, type Role } from '@flotilla/kinds/multi-cluster-service';
import { isConditionTrue, isTerminating } from '@flotilla/kube';

export interface Skipped {
  readonly cluster: string;
  readonly reason: 'ClusterNotFound' | 'ClusterNotReady' | 'APIIncompatible' | 'NamespaceNotTaken';
  readonly message: string;
}

export interface Participants {
  /** With those that are skipped for a cause that may pass. They keep what they have. */
  readonly providers: readonly Cluster[];
  readonly consumers: readonly Cluster[];
  readonly skipped: readonly Skipped[];
}

function whySkipped(role: Role, name: string, cluster: Cluster | undefined, namespace?: string): Skipped[] {
  const as = (reason: Skipped['reason'], why: string) => [
    { cluster: name, reason, message: `${role} cluster ${name} ${why}` },
  ];
  if (!cluster) return as('ClusterNotFound', 'is not found');
  if (!takesNamespace(cluster, namespace)) return as('NamespaceNotTaken', 'has an agent for other namespaces only');
  if (isTerminating(cluster)) return [];
  if (!isConditionTrue(cluster, 'Ready')) {
    const what = role === 'Provider' ? 'MultiClusterService' : 'EndpointSlice';
    return as('ClusterNotReady', `is not ready, skip to propagate ${what}`);
  }
  return servesSlices(cluster) ? [] : as('APIIncompatible', 'does not support EndpointSlice');
}

export function participantsOf(
  mcs: MultiClusterService,
  clusters: { get(name: string): Cluster | undefined; values(): Cluster[] },
): Participants {
  const { namespace } = mcs.metadata;
  const canHaveIt = (cluster: Cluster | undefined) => cluster !== undefined && takesNamespace(cluster, namespace);
  const everyCluster = () => clusters.values().flatMap((one) => (canHaveIt(one) ? one.metadata.name : []));
  function inRole(role: Role) {
    const names = clustersNamedBy(mcs, role) ?? everyCluster().sort(compareText);
    return {
      present: names.flatMap((name) => clusters.get(name) ?? []).filter(canHaveIt),
      skipped: names.flatMap((name) => whySkipped(role, name, clusters.get(name), namespace)),
    };
  }
  const [providers, consumers] = [inRole('Provider'), inRole('Consumer')];
  return {
    providers: providers.present,
    consumers: consumers.present.filter((one) => !isTerminating(one)),
    skipped: [...providers.skipped, ...consumers.skipped],
  };
}
