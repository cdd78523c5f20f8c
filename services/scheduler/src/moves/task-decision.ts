// What is next for one eviction task.
import { timestamp } from '@flotilla/base';
import {
  type Binding,
  clustersKeeping,
  destinationsOf,
  EvictionReason,
  type EvictionTask,
  isPlaced,
  unprovedClustersOf,
} from '@flotilla/kinds/binding';
import { isResponding, isUp } from '@flotilla/kinds/cluster';
import { isRenderedFor, type Work } from '@flotilla/kinds/work';
import { conditionOf, isTerminating } from '@flotilla/kube';
import { isUpAndRunning } from '@flotilla/rules/status';
import { failingSince, hasCauseGone } from './causes.ts';
import type { MoveContext, Wait } from './context.ts';
import { aheadOf, isHandover } from './handover.ts';

/** A wait that names `overdue` clusters is that of a handover which they have failed to take. */
type TaskDecision =
  'finish' | 'cancel' | { readonly amend: Partial<EvictionTask> } | (Wait & { readonly overdue?: readonly string[] });

/** The clusters that are to take over. One that a bad change has broken, and that gains nothing, is not waited for. */
function replacementsFor(task: EvictionTask, binding: Binding): string[] {
  const { clusters = [] } = binding.spec;
  const gaining = aheadOf(clusters, task.previous?.clusters).map(({ name }) => name);
  if (isHandover(task)) return gaining;
  const all = clusters.map(({ name }) => name);
  const sound = all.filter((name) => gaining.includes(name) || !unprovedClustersOf(binding).includes(name));
  return sound.length > 0 ? sound : all;
}

/** When the task ends although its replacement is not healthy. Time never takes away a copy that may be serving. */
function lapseOf(task: EvictionTask, binding: Binding, endsAt: number, grace: number, context: MoveContext): number {
  const { fromCluster, purgeMode, reason } = task;
  if (context.mostClustersAreDown) return Infinity;
  if (purgeMode === 'Directly' || !context.works.has(fromCluster)) return endsAt;
  if (reason === EvictionReason.application) {
    return isUpAndRunning(context.works.get(fromCluster)) ? Infinity : endsAt;
  }
  const since = failingSince(binding, fromCluster);
  return since ? Math.max(endsAt, Date.parse(since) + grace) : Infinity;
}

const isRunningOn = (cluster: string, { works, clusterNamed }: MoveContext) =>
  isUp(clusterNamed(cluster)) && isUpAndRunning(works.get(cluster));

/** Under `Directly`, the replacement waits for the old copy to go, unless its cluster stays silent. */
function awaitRemoval({ fromCluster }: EvictionTask, endsAt: number, context: MoveContext): TaskDecision {
  const { now, clusterNamed, mostClustersAreDown } = context;
  const [reason, cluster] = ['AwaitingRemoval', clusterNamed(fromCluster)];
  const waiting = `The replacement starts once the copy on ${fromCluster} has gone`;
  if (cluster && isResponding(cluster)) return { reason, message: waiting };
  if (mostClustersAreDown) return { reason, message: `${waiting}. Most clusters look down, so it may well be running` };
  if (now >= endsAt) return { amend: { abandoned: true } };
  return {
    reason,
    message: `${waiting}, or at ${timestamp(endsAt)} if that cluster still does not answer`,
    until: endsAt,
  };
}

export function decideTask(task: EvictionTask, binding: Binding, context: MoveContext): TaskDecision {
  const { fromCluster, purgeMode, suppressDeletion, creationTimestamp, gracePeriodSeconds, abandoned } = task;
  const { now, settings, works, clusterNamed, mostClustersAreDown } = context;
  const cluster = clusterNamed(fromCluster);
  if (suppressDeletion === false || !cluster || isTerminating(cluster)) return 'finish';
  if (clustersKeeping(binding.status?.job)) return 'finish';
  // Its release has held it back from there, or has taken it away.
  if (binding.status?.rollout?.together && purgeMode !== 'Directly' && !works.has(fromCluster)) return 'finish';
  if (!creationTimestamp) return { amend: { creationTimestamp: timestamp(now) } };

  const mayCancel = task.previous !== undefined && hasCauseGone(binding, task, context);
  if (!isPlaced(binding)) {
    const why = conditionOf(binding, 'Scheduled')?.message ?? '';
    return mayCancel
      ? 'cancel'
      : { reason: 'NoReplacement', message: `The copy on ${fromCluster} stays, since nowhere else fits: ${why}` };
  }
  if (suppressDeletion) {
    return {
      reason: 'DeletionSuppressed',
      message: `The copy on ${fromCluster} stays until its task's suppressDeletion is set to false`,
    };
  }

  const grace = gracePeriodSeconds === undefined ? settings.gracefulEvictionTimeout : gracePeriodSeconds * 1000;
  const endsAt = Date.parse(creationTimestamp) + grace * (abandoned ? 2 : 1);
  const isPurged = purgeMode === 'Directly';
  if (isPurged && !abandoned && works.has(fromCluster) && !destinationsOf(binding).includes(fromCluster)) {
    return awaitRemoval(task, endsAt, context);
  }
  // What a Job's copy has left to do is known only once it has stopped, so no replacement can be waited for.
  if (binding.status?.job) return 'finish';
  // Health counts only if it is of the binding as it now stands.
  const unready = replacementsFor(task, binding).filter(
    (name) => !(isRunningOn(name, context) && isRenderedFor(works.get(name) as Work, binding)),
  );
  if (unready.length === 0) return 'finish';
  if (mayCancel && !isPurged && unready.some((name) => !isRunningOn(name, context))) return 'cancel';

  const lapsesAt = lapseOf(task, binding, endsAt, grace, context);
  if (now >= lapsesAt) return 'finish';
  const givesUpAt = isHandover(task) && !isPurged && !mostClustersAreDown ? endsAt : Infinity;
  return {
    reason: 'AwaitingReplacement',
    message: `The move from ${fromCluster} waits for ${unready.join(', ')} to be healthy`,
    until: Math.min(lapsesAt, now < givesUpAt ? givesUpAt : Infinity),
    overdue: now < givesUpAt ? undefined : unready.filter((name) => !isRunningOn(name, context)),
  };
}
