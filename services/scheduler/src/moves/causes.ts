// The two things that evict a whole copy: a NoExecute taint, and the application's own failure.
import { exactTimestamp } from '@flotilla/base';
import { unlessEmpty } from '@flotilla/base/json';
import { type Binding, EvictionReason, type EvictionTask } from '@flotilla/kinds/binding';
import { describeTaint, firstExpiry } from '@flotilla/kinds/cluster';
import { reportIn, type Work } from '@flotilla/kinds/work';
import { isConditionTrue } from '@flotilla/kube';
import { countsOf, isUpAndRunning } from '@flotilla/rules/status';
import type { MoveContext } from './context.ts';

type Behaviour = NonNullable<NonNullable<Binding['spec']['failover']>['cluster']>;

export interface Cause {
  readonly cluster: string;
  readonly dueAt: number;
  readonly task: Pick<EvictionTask, 'reason' | 'producer' | 'purgeMode'> & Partial<EvictionTask> & { message: string };
  readonly statePreservation?: Behaviour['statePreservation'];
}

function taintCause({ spec }: Binding, cluster: string, { clusterNamed }: MoveContext): Cause | undefined {
  const expiry = firstExpiry(clusterNamed(cluster)?.spec.taints, spec.placement?.clusterTolerations);
  const { purgeMode = 'Gracefully', statePreservation } = spec.failover?.cluster ?? {};
  if (!expiry) return undefined;
  const message = `${cluster} has the taint ${describeTaint(expiry.taint)}`;
  const task = { reason: EvictionReason.taint, producer: 'TaintManager', purgeMode, message };
  return { cluster, dueAt: expiry.at, task, statePreservation };
}

export const failingSince = ({ status }: Binding, cluster: string): string | undefined =>
  status?.unhealthyCopies?.find((one) => one.cluster === cluster)?.since;

function applicationCause(binding: Binding, cluster: string): Cause | undefined {
  const [{ metadata, spec }, since] = [binding, failingSince(binding, cluster)];
  if (!since || !spec.failover?.application) return undefined;
  const {
    decisionConditions,
    purgeMode = 'Gracefully',
    gracePeriodSeconds,
    statePreservation,
  } = spec.failover.application;
  const task = {
    reason: EvictionReason.application,
    producer: `${metadata.namespace ? '' : 'cluster-'}resource-binding-application-failover-controller`,
    message: `the copy on ${cluster} is unhealthy`,
    purgeMode,
    gracePeriodSeconds,
    suppressDeletion: purgeMode === 'Never' || undefined,
    clustersBeforeFailover: spec.clusters?.map(({ name }) => name),
  };
  const dueAt = Date.parse(since) + (decisionConditions.tolerationSeconds ?? 0) * 1000;
  return { cluster, dueAt, task, statePreservation };
}

/** For each of its clusters that has one, the cause that is due first. */
export const causesOf = (binding: Binding, context: MoveContext): Cause[] =>
  (binding.spec.clusters ?? []).flatMap(({ name }) =>
    [taintCause(binding, name, context), applicationCause(binding, name)]
      .filter((cause) => cause !== undefined)
      .sort((a, b) => a.dueAt - b.dueAt)
      .slice(0, 1),
  );

export function hasCauseGone(binding: Binding, { fromCluster, reason }: EvictionTask, context: MoveContext): boolean {
  const [cluster, work] = [context.clusterNamed(fromCluster), context.works.get(fromCluster)];
  if ((taintCause(binding, fromCluster, context)?.dueAt ?? Infinity) <= context.now) return false;
  if (reason !== EvictionReason.application) return reason === EvictionReason.taint;
  if (!binding.spec.failover?.application || !work) return true;
  return isConditionTrue(cluster ?? {}, 'Ready') && isUpAndRunning(work);
}

/** Only a kind's own health rule is ground for a move. */
function hasFailed(work: Work | undefined): boolean {
  const report = reportIn(work);
  return report?.health === 'Unhealthy' && !report.standardFault;
}

/**
 * Starts the clock of each copy that has become unhealthy, and of each evicted one that has nothing ready. Anything else,
 * doubt included, stops it.
 */
export function withHealthClocks(binding: Binding, { now, works, clusterNamed }: MoveContext): Binding {
  const { spec, status } = binding;
  const placed = (spec.clusters ?? []).map(({ name }) => name);
  const isIdle = (cluster: string) => !countsOf(works.get(cluster)).ready;
  const evicted = (spec.gracefulEvictionTasks ?? [])
    .map(({ fromCluster }) => fromCluster)
    .filter((name) => !placed.includes(name));
  const unhealthyCopies = [...(spec.failover?.application ? placed : []), ...evicted.filter(isIdle)]
    .filter((name) => isConditionTrue(clusterNamed(name) ?? {}, 'Ready') && hasFailed(works.get(name)))
    .map((cluster) => ({ cluster, since: failingSince(binding, cluster) ?? exactTimestamp(now) }));
  return { ...binding, status: { ...status, unhealthyCopies: unlessEmpty(unhealthyCopies) } };
}
