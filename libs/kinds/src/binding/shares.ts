// Where a binding goes, and with how much.
import { strategyOf } from '../placement/index.ts';
import type { EvictionTask } from './eviction.ts';
import { partsOn } from './job.ts';
import type { Binding, TargetCluster } from './schema.ts';

/** Whether it is a set of components, which goes whole to each of its clusters and needs room there. */
export const isComposite = ({ spec: { components = [], replicas } }: Binding): boolean =>
  components.length > (replicas ? 1 : 0);

/** Whether it has replicas to share out. */
export const isDivisible = (binding: Binding): boolean =>
  !isComposite(binding) && ((binding.spec.replicas ?? 0) > 0 || binding.spec.replicaRequirements !== undefined);

/** Whether its clusters each have a part of its replicas. */
export const isDivided = (binding: Binding): boolean =>
  isDivisible(binding) && strategyOf(binding.spec.placement ?? {}) !== 'Duplicated';

/** A cluster's share of the binding: replicas, one set of components, or nothing that takes room. */
export const shareOf = (binding: Binding, { replicas = 0 }: TargetCluster): number =>
  isComposite(binding) ? 1 : isDivisible(binding) ? replicas : 0;

/** The clusters that it is placed on, and then those on which other workloads need it. */
export function destinationsOf({ spec: { clusters = [], requiredBy = [] } }: Binding): string[] {
  return [...new Set([...clusters, ...requiredBy.flatMap((parent) => parent.clusters ?? [])].map(({ name }) => name))];
}

/** Whether it is a Job that has nothing left for this cluster to run, and so sends it no copy. */
export function isIdleOn(binding: Binding, cluster: string): boolean {
  const job = binding.status?.job;
  if (!job || job.pending || partsOn(job, cluster).length > 0) return false;
  const isLeaving = job.parts?.some((part) => !part.outcome && !destinationsOf(binding).includes(part.cluster));
  return job.outcome !== undefined || !isLeaving;
}

export const evictionFrom = ({ spec }: Binding, cluster: string): EvictionTask | undefined =>
  spec.gracefulEvictionTasks?.find(({ fromCluster }) => fromCluster === cluster);

/** The clusters that a rollout has sent a change to, and that are not healthy on it. */
export const unprovedClustersOf = ({ status }: Binding): string[] =>
  status?.rollout?.clusters?.filter(({ healthy }) => healthy === false).map(({ name }) => name) ?? [];

export const isSuspendedOn = ({ spec: { suspension } }: Binding, cluster: string): boolean =>
  suspension?.dispatching === true || (suspension?.dispatchingOnClusters?.clusterNames?.includes(cluster) ?? false);
