import type { Binding } from '@flotilla/kinds/binding';
import { type Cluster, firstExpiry, matchesAffinity } from '@flotilla/kinds/cluster';
import { isTerminating } from '@flotilla/kube';

/**
 * Whether only a taint can have taken an export off this cluster. Its endpoints are then withdrawn as any tainted
 * cluster's are, and so never the last ready ones.
 */
export function isOnlyEvicted(binding: Binding, cluster: Cluster): boolean {
  const { placement } = binding.spec;
  if (!placement || isTerminating(binding)) return false;
  const { clusterAffinity = {}, clusterAffinities = [], spreadConstraints = [], clusterTolerations } = placement;
  const affinities = clusterAffinities.flatMap((term) => [term, ...(term.overflowAffinities ?? [])]);
  if (!(affinities.length > 0 ? affinities : [clusterAffinity]).some((one) => matchesAffinity(cluster, one))) {
    return false;
  }
  // With no choice of clusters it returns once the taint has gone, and the endpoints must not go in between.
  const hasChoice = affinities.length > 0 || spreadConstraints.length > 0;
  return !hasChoice || firstExpiry(cluster.spec.taints, clusterTolerations) !== undefined;
}
