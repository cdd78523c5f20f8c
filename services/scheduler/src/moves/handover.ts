import {
  type Binding,
  EvictionReason,
  evictionFrom,
  type EvictionTask,
  numberAt,
  type TargetCluster,
  timestamp,
  unlessEmpty,
} from '@flotilla/model';

const PRODUCER = 'flotilla-scheduler';

export const isHandover = ({ reason }: EvictionTask): boolean => reason === EvictionReason.handover;

/** Those of `clusters` that have more than they do in `others`, or are not there at all. */
export const aheadOf = (clusters: readonly TargetCluster[] = [], others: readonly TargetCluster[] = []) =>
  clusters.filter(({ name, replicas = 0 }) => {
    const other = others.find((one) => one.name === name);
    return !other || replicas > (other.replicas ?? 0);
  });

export const withTasks = (binding: Binding, tasks: readonly EvictionTask[]): Binding => ({
  ...binding,
  spec: { ...binding.spec, gracefulEvictionTasks: unlessEmpty(tasks) },
});

function isServing({ status }: Binding, cluster: string): boolean {
  const report = status?.aggregatedStatus?.find(({ clusterName }) => clusterName === cluster);
  return report?.health === 'Healthy' || (numberAt(report?.status, 'readyReplicas') ?? 0) > 0;
}

/**
 * Makes a voluntary move harmless: each cluster that loses by it keeps its share until those that gain are healthy. A
 * workload that fails over `Directly` must not run twice for this either.
 */
export function withHandover(before: Binding, after: Binding, now: number): Binding {
  const [{ clusters: was = [] }, { clusters: is = [], failover, gracefulEvictionTasks = [] }] = [
    before.spec,
    after.spec,
  ];
  if (aheadOf(is, was).length === 0) return after;
  const isExclusive = [failover?.cluster, failover?.application].some((one) => one?.purgeMode === 'Directly');
  const needsTask = ({ name }: TargetCluster) =>
    !evictionFrom(after, name) && (isExclusive ? !is.some((one) => one.name === name) : isServing(before, name));
  const tasks = aheadOf(was, is)
    .filter(needsTask)
    .map(({ name, replicas }): EvictionTask => ({
      fromCluster: name,
      replicas: replicas || undefined,
      reason: EvictionReason.handover,
      producer: PRODUCER,
      purgeMode: isExclusive ? 'Directly' : 'Gracefully',
      creationTimestamp: timestamp(now),
      previous: { clusters: was },
    }));
  return withTasks(after, [...gracefulEvictionTasks, ...tasks]);
}
