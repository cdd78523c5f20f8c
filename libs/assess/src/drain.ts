import { type Binding, isSuspendedOn, whyNotScheduled } from '@flotilla/kinds/binding';
import { type Cluster, firstExpiry } from '@flotilla/kinds/cluster';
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
