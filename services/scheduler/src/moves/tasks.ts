// How an eviction ends: it finishes, or it is cancelled.
import {
  type Binding,
  conditionOf,
  destinationsOf,
  type EvictionTask,
  exactTimestamp,
  isConditionTrue,
  isRenderedFor,
  isResponding,
  isTerminating,
  isUp,
  isUpAndRunning,
  notice,
  timestamp,
  withTemplateOf,
  type Work,
} from '@flotilla/model';
import { redecided } from '../record.ts';
import { hasCauseGone } from './causes.ts';
import { aheadOf, isHandover, withHandover, withTasks } from './handover.ts';
import type { Change, Situation, Wait } from './situation.ts';

type Fate = 'finish' | 'cancel' | { readonly amend: Partial<EvictionTask> } | Wait;

/** The clusters that are to take over. */
function replacementsFor(task: EvictionTask, { spec: { clusters = [] } }: Binding): string[] {
  return (isHandover(task) ? aheadOf(clusters, task.previous?.clusters) : clusters).map(({ name }) => name);
}

const worksOn = (cluster: string, { copies, clusterNamed }: Situation) =>
  isUp(clusterNamed(cluster)) && isUpAndRunning(copies.get(cluster));

/** Under `Directly`, the replacement waits for the old copy to go, unless its cluster stays silent. */
function awaitRemoval({ fromCluster }: EvictionTask, endsAt: number, situation: Situation): Fate {
  const { now, clusterNamed, mostClustersAreDown } = situation;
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

function fateOf(task: EvictionTask, binding: Binding, situation: Situation): Fate {
  const { fromCluster, purgeMode, suppressDeletion, creationTimestamp, gracePeriodSeconds, abandoned } = task;
  const { now, settings, copies, clusterNamed, mostClustersAreDown } = situation;
  const cluster = clusterNamed(fromCluster);
  if (suppressDeletion === false || !cluster || isTerminating(cluster)) return 'finish';
  if (!creationTimestamp) return { amend: { creationTimestamp: timestamp(now) } };

  const mayCancel = task.previous !== undefined && hasCauseGone(binding, task, situation);
  if (!isConditionTrue(binding, 'Scheduled')) {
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
  if (isPurged && !abandoned && copies.has(fromCluster) && !destinationsOf(binding).includes(fromCluster)) {
    return awaitRemoval(task, endsAt, situation);
  }
  // Health counts only if it is of the binding as it now stands.
  const unready = replacementsFor(task, binding).filter(
    (name) => !(worksOn(name, situation) && isRenderedFor(copies.get(name) as Work, binding)),
  );
  if (unready.length === 0) return 'finish';
  if (mayCancel && !isPurged && unready.some((name) => !worksOn(name, situation))) return 'cancel';

  // Time never takes a copy that works away for one that does not.
  const mayLapse = !mostClustersAreDown && !worksOn(fromCluster, situation);
  if (mayLapse && now >= endsAt) return 'finish';
  const message = `The move from ${fromCluster} waits for ${unready.join(', ')} to be healthy`;
  return { reason: 'AwaitingReplacement', message, until: mayLapse ? endsAt : undefined };
}

const without = ({ spec }: Binding, ended: readonly EvictionTask[]) =>
  (spec.gracefulEvictionTasks ?? []).filter((task) => !ended.includes(task));

const told = (binding: Binding, reason: string, message: string) =>
  withTemplateOf(binding).map((about) => notice(about, reason, message));

const clustersOf = (tasks: readonly EvictionTask[]) => tasks.map(({ fromCluster }) => fromCluster);

function finish(binding: Binding, tasks: readonly EvictionTask[], { now, world }: Situation): Change {
  const displacedFrom = [
    ...(binding.status?.displacedFrom ?? []).filter(({ cluster }) => !clustersOf(tasks).includes(cluster)),
    ...tasks
      .filter((task) => !isHandover(task))
      .map(({ fromCluster, reason }) => ({ cluster: fromCluster, reason, since: exactTimestamp(now) })),
  ];
  const freed = withTasks({ ...binding, status: { ...binding.status, displacedFrom } }, without(binding, tasks));
  return {
    binding: redecided(binding, freed, world),
    notices: told(binding, 'EvictWorkloadFromClusterSucceed', `The move from ${clustersOf(tasks).join(', ')} is done`),
  };
}

/** Goes back to the shares from before the earliest of these, but not to a cluster that has left since for good. */
function cancel(binding: Binding, tasks: readonly EvictionTask[], { now, world }: Situation): Change {
  const { clusters: before = [], affinityName } = tasks[0]?.previous ?? {};
  const usable = [...clustersOf(tasks), ...(binding.spec.clusters ?? []).map(({ name }) => name)];
  const clusters = before.filter(({ name }) => usable.includes(name));
  const cancelled = tasks.filter(
    (task, index) => index === 0 || clusters.some(({ name }) => name === task.fromCluster),
  );
  const status = { ...binding.status, schedulerObservingAffinityName: affinityName };
  const restored = withTasks({ ...binding, spec: { ...binding.spec, clusters }, status }, without(binding, cancelled));
  return {
    binding: withHandover(binding, redecided(binding, restored, world), now),
    notices: told(
      binding,
      'EvictionCancelled',
      `It stays on ${clustersOf(cancelled).join(', ')}, where the cause has gone`,
    ),
  };
}

/** The next change to the binding's tasks, or else what each is waiting for. */
export function advanceTasks(binding: Binding, situation: Situation): { change?: Change; waits: Wait[] } {
  const fates = (binding.spec.gracefulEvictionTasks ?? []).map((task) => ({
    task,
    fate: fateOf(task, binding, situation),
  }));
  const [finished = [], cancelled = []] = ['finish', 'cancel'].map((end) =>
    fates.flatMap(({ task, fate }) => (fate === end ? task : [])),
  );
  if (finished.length > 0) return { change: finish(binding, finished, situation), waits: [] };
  if (cancelled.length > 0) return { change: cancel(binding, cancelled, situation), waits: [] };

  const waits = fates.flatMap(({ fate }) => (typeof fate === 'object' && 'reason' in fate ? fate : []));
  if (waits.length === fates.length) return { waits };
  const amended = fates.map(({ task, fate }) => ({
    ...task,
    ...(typeof fate === 'object' && 'amend' in fate && fate.amend),
  }));
  return { change: { binding: redecided(binding, withTasks(binding, amended), situation.world), notices: [] }, waits };
}
