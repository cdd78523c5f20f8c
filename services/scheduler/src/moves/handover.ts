import { timestamp } from '@flotilla/base';
import { unlessEmpty } from '@flotilla/base/json';
import {
  type Binding,
  type Displacement,
  evictionFrom,
  EvictionReason,
  type EvictionTask,
  type TargetCluster,
} from '@flotilla/kinds/binding';
import { countsIn } from '@flotilla/rules/status';
import type { Decision } from '../decision/decide.ts';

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

/** Whether it must never run twice. */
export const isExclusive = ({ spec: { failover } }: Binding): boolean =>
  failover?.cluster?.purgeMode === 'Directly' || failover?.application?.purgeMode === 'Directly';

/** The binding, remembering that it was moved off these clusters. */
export function withDisplacements(binding: Binding, added: readonly Displacement[]): Binding {
  const { displacedFrom = [], failures = 0 } = binding.status ?? {};
  const others = displacedFrom.filter(({ cluster }) => !added.some((one) => one.cluster === cluster));
  const status = {
    displacedFrom: [...others, ...added],
    failures: failures + Number(added.some(({ failed }) => failed)) || undefined,
  };
  return { ...binding, status: { ...binding.status, ...status } };
}

function isServing({ spec, status }: Binding, cluster: string): boolean {
  const report = status?.aggregatedStatus?.find(({ clusterName }) => clusterName === cluster);
  // One that cannot be seen may well be.
  if (report?.staleSince) return true;
  return report?.health === 'Healthy' || (countsIn(spec.resource, report?.status).ready ?? 0) > 0;
}

/**
 * Makes a voluntary move harmless: each cluster that loses by it keeps its share until those that gain are healthy. A
 * workload that fails over `Directly` must not run twice for this either.
 */
function withHandover(before: Binding, after: Binding, now: number): Binding {
  const [{ clusters: was = [] }, { clusters: is = [], gracefulEvictionTasks = [] }] = [before.spec, after.spec];
  if (aheadOf(is, was).length === 0) return after;
  const needsTask = ({ name }: TargetCluster) =>
    !evictionFrom(after, name) && (isExclusive(after) ? !is.some((one) => one.name === name) : isServing(before, name));
  const tasks = aheadOf(was, is)
    .filter(needsTask)
    .map(({ name, replicas }): EvictionTask => ({
      fromCluster: name,
      replicas: replicas || undefined,
      reason: EvictionReason.handover,
      producer: PRODUCER,
      purgeMode: isExclusive(after) ? 'Directly' : 'Gracefully',
      creationTimestamp: timestamp(now),
      previous: { clusters: was },
    }));
  return withTasks(after, [...gracefulEvictionTasks, ...tasks]);
}

/** The clusters that it was moved off, and that the decision does not take it back to. */
export const displacementsAfter = ({ problem, clusters }: Decision): Displacement[] =>
  problem.displacedFrom.filter(({ cluster }) => !clusters.some(({ name }) => name === cluster));

/** `decided` is `draft` with the decision's clusters. Quotas judge the result, since the old shares are still charged. */
export function withHandovers(draft: Binding, decided: Binding, decision: Decision): Binding {
  const { isFresh, displacedFrom, handoverFrom, now } = decision.problem;
  const isReturn = displacementsAfter(decision).length < displacedFrom.length;
  const needsHandover = decision.reason === 'Success' && (isFresh || isReturn || isExclusive(draft));
  const placed = needsHandover ? withHandover(draft, decided, now) : decided;
  return handoverFrom ? withHandover(handoverFrom, placed, now) : placed;
}
