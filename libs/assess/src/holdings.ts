// What is on a cluster. A copy that is being evicted is no longer in its binding's `spec.clusters`, and still serves.
import { type Binding, evictionFrom } from '@flotilla/kinds/binding';
import { shareIn, type Work } from '@flotilla/kinds/work';

export interface Holding {
  readonly binding: Binding;
  readonly replicas: number;
  /** The workload is no longer placed on the cluster. */
  readonly isLeaving: boolean;
}

/** `work` is the binding's on that cluster. What only follows another workload comes and goes with it, and has no holding. */
export function holdingOn(cluster: string, binding: Binding, work: Work | undefined): Holding | undefined {
  const { clusters, placement, requiredBy } = binding.spec;
  const [target, eviction] = [clusters?.find(({ name }) => name === cluster), evictionFrom(binding, cluster)];
  // In a handover the cluster keeps its old share for a while.
  if (target) return { binding, replicas: Math.max(target.replicas ?? 0, eviction?.replicas ?? 0), isLeaving: false };
  if (eviction) return { binding, replicas: eviction.replicas ?? 0, isLeaving: true };
  return work && placement && !requiredBy ? { binding, replicas: shareIn(work) ?? 0, isLeaving: true } : undefined;
}
