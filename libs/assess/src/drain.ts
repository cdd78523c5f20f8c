import { type Binding, EvictionReason, hasFinishedOn, isSuspendedOn, whyNotScheduled } from '@flotilla/kinds/binding';
import { type Cluster, DRAINING_TAINT, firstExpiry } from '@flotilla/kinds/cluster';
import { heldByService } from '@flotilla/kinds/multi-cluster-service';
import { isTerminating } from '@flotilla/kube';
import { evictionReasons } from './workload/eviction.ts';

export type DrainObstacle =
  | { readonly code: 'NotScheduled'; readonly why: string }
  | { readonly code: 'DispatchingSuspended' }
  | { readonly code: 'TaintTolerated' }
  | { readonly code: 'EvictionBlocked'; readonly message: string };

/** Why a workload will not leave a tainted cluster by itself, if it will not. */
export function obstacleToDrain(binding: Binding, { metadata: { name }, spec }: Cluster): DrainObstacle | undefined {
  const why = whyNotScheduled(binding);
  if (why) return { code: 'NotScheduled', why };
  if (isSuspendedOn(binding, name)) return { code: 'DispatchingSuspended' };
  const { clusters, placement } = binding.spec;
  const isPlacedThere = clusters?.some((one) => one.name === name);
  if (isPlacedThere && !firstExpiry(spec.taints, placement?.clusterTolerations)) return { code: 'TaintTolerated' };
  const [eviction] = evictionReasons(binding);
  return eviction?.state === 'Blocked' ? { code: 'EvictionBlocked', message: eviction.message } : undefined;
}

export function describeObstacle(obstacle: DrainObstacle): string {
  switch (obstacle.code) {
    case 'NotScheduled':
      return `it is not scheduled here: ${obstacle.why}`;
    case 'DispatchingSuspended':
      return 'its dispatching is suspended';
    case 'TaintTolerated':
      return `it tolerates the taint ${DRAINING_TAINT}`;
    case 'EvictionBlocked':
      return obstacle.message;
  }
}

/** A Job that has finished there stays, and so does the Service of a MultiClusterService. */
export const isAwaitedByDrain = (binding: Binding, cluster: string): boolean =>
  !heldByService(binding) && !isTerminating(binding) && !hasFinishedOn(binding.status?.job, cluster);

export interface DrainProgress {
  readonly since?: string;
  /** How many workloads have left since then. */
  readonly moved: number;
  readonly remaining: number;
  /** Those of the remaining that will not leave by themselves. */
  readonly stuck: readonly { readonly binding: Binding; readonly obstacle: DrainObstacle }[];
}

/** Nothing unless the cluster is being drained, or has been. `displaced` are the bindings that were ever moved off it. */
export function assessDrain(
  cluster: Cluster,
  held: readonly Binding[],
  displaced: readonly Binding[],
): DrainProgress | undefined {
  const { name } = cluster.metadata;
  const taint = cluster.spec.taints?.find(({ key }) => key === DRAINING_TAINT);
  if (!taint) return undefined;
  const remaining = new Set(held.filter((binding) => isAwaitedByDrain(binding, name)));
  const hasMoved = (binding: Binding) =>
    !remaining.has(binding) &&
    binding.status?.displacedFrom?.some(
      ({ cluster: from, reason, since }) =>
        from === name && reason === EvictionReason.taint && Date.parse(since) >= Date.parse(taint.timeAdded ?? ''),
    );
  return {
    since: taint.timeAdded,
    moved: displaced.filter(hasMoved).length,
    remaining: remaining.size,
    stuck: [...remaining].flatMap((binding) => {
      const obstacle = obstacleToDrain(binding, cluster);
      return obstacle ? { binding, obstacle } : [];
    }),
  };
}
