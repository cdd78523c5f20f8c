// What an eviction task means for a binding's Works.
import { own, unlessEmpty } from '@flotilla/base/json';
import { type Binding, evictionFrom, isDivided, isPlaced, type TargetCluster } from '@flotilla/kinds/binding';
import { clusterOf, type Work } from '@flotilla/kinds/work';
import type { StringMap } from '@flotilla/kube';

/** On a Work: the labels that its copy was started with after a failover, as JSON. They last as long as the copy. */
export const PRESERVED_LABELS = 'flotilla.dev/preserved-labels';

/**
 * `kept` as it is until the task ends, or `purged` before its replacement starts. While nowhere else fits it is
 * `serving`, and goes on getting edits, since one of them may be the cure.
 */
export function evictionStateOf(binding: Binding, cluster: string): 'serving' | 'kept' | 'purged' | undefined {
  const task = evictionFrom(binding, cluster);
  if (!task) return undefined;
  if (!isPlaced(binding)) return 'serving';
  return task.purgeMode === 'Directly' ? 'purged' : 'kept';
}

/** Clusters whose eviction began while their first copy waited for its configuration. That copy is to serve meanwhile too. */
export function evictedOnTheWay(binding: Binding, works: readonly Work[]): string[] {
  const { waiting = [], job, rollout } = binding.status ?? {};
  if (job ?? rollout) return [];
  const awaiting = new Set(waiting.flatMap(({ cause, clusters }) => (cause === 'NotDelivered' ? clusters : [])));
  for (const work of works) awaiting.delete(clusterOf(work));
  return [...awaiting].filter((cluster) => evictionStateOf(binding, cluster) === 'kept');
}

export const holdsUpReplacement = (binding: Binding, cluster: string): boolean =>
  evictionStateOf(binding, cluster) === 'purged' && !evictionFrom(binding, cluster)?.abandoned;

/** The binding as one cluster is to see it: with the share that it keeps until others have taken it over. */
export function asSeenFrom(cluster: string, binding: Binding): Binding {
  const task = evictionFrom(binding, cluster);
  if (!task) return binding;
  const { clusters = [], replicas: total = 0 } = binding.spec;
  const assigned = clusters.find(({ name }) => name === cluster)?.replicas ?? 0;
  const mayNotGrow = isDivided(binding) || binding.status?.quotaExceeded !== undefined;
  const replicas = mayNotGrow ? Math.max(assigned, Math.min(task.replicas ?? 0, total)) : total;
  const shares: TargetCluster[] = [...clusters.filter(({ name }) => name !== cluster), { name: cluster, replicas }];
  return { ...binding, spec: { ...binding.spec, clusters: shares } };
}

/** State is handed to a copy only if it is the one successor of one that was stopped first. */
export function preservedLabelsFor(
  cluster: string,
  { spec }: Binding,
  storedWork: Work | undefined,
): StringMap | undefined {
  const task = spec.gracefulEvictionTasks?.at(-1);
  const isSuccessor =
    task?.purgeMode === 'Directly' &&
    spec.clusters?.length === 1 &&
    spec.clusters[0]?.name === cluster &&
    !task.clustersBeforeFailover?.includes(cluster);
  const earlier = own(storedWork?.metadata.annotations, PRESERVED_LABELS);
  return (
    (isSuccessor ? unlessEmpty(task.preservedLabelState) : undefined) ??
    (earlier ? (JSON.parse(earlier) as StringMap) : undefined)
  );
}
