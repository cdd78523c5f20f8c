// How an eviction ends: it finishes, or it is called off.
import { exactTimestamp } from '@flotilla/base';
import { type Binding, EvictionReason, type EvictionTask, withTemplateOf } from '@flotilla/kinds/binding';
import { DRAINING_TAINT } from '@flotilla/kinds/cluster';
import { normalEvent, warningEvent } from '@flotilla/kube';
import { redecided } from '../record.ts';
import type { BindingUpdate, MoveContext, Wait } from './context.ts';
import { isHandover, withDisplacements, withTasks } from './handover.ts';
import { decideTask } from './task-decision.ts';

const without = ({ spec }: Binding, ended: readonly EvictionTask[]) =>
  (spec.gracefulEvictionTasks ?? []).filter((task) => !ended.includes(task));

const eventsFor = (binding: Binding, reason: string, message: string, eventOf = normalEvent) =>
  withTemplateOf(binding).map((about) => eventOf(about, reason, message));

const clustersOf = (tasks: readonly EvictionTask[]) => tasks.map(({ fromCluster }) => fromCluster);

function finish(
  binding: Binding,
  tasks: readonly EvictionTask[],
  { now, state, clusterNamed }: MoveContext,
): BindingUpdate {
  const isDraining = (name: string) =>
    clusterNamed(name)?.spec.taints?.some(({ key }) => key === DRAINING_TAINT) === true;
  const displacements = tasks
    .filter((task) => !isHandover(task))
    .map(({ fromCluster: cluster, reason }) => {
      return {
        cluster,
        reason,
        since: exactTimestamp(now),
        failed: reason === EvictionReason.application || undefined,
        drained: (reason === EvictionReason.taint && isDraining(cluster)) || undefined,
      };
    });
  return {
    binding: redecided(binding, withTasks(withDisplacements(binding, displacements), without(binding, tasks)), state),
    events: eventsFor(
      binding,
      'EvictWorkloadFromClusterSucceed',
      `The move from ${clustersOf(tasks).join(', ')} is done`,
    ),
  };
}

/** With the shares from before the earliest of these, but not on a cluster that has been left since for good. */
function restored(binding: Binding, tasks: readonly EvictionTask[]): Binding {
  const { clusters: before = [], affinityName } = tasks[0]?.previous ?? {};
  const usable = [...clustersOf(tasks), ...(binding.spec.clusters ?? []).map(({ name }) => name)];
  const clusters = before.filter(({ name }) => usable.includes(name));
  const undone = tasks.filter((task, index) => index === 0 || clusters.some(({ name }) => name === task.fromCluster));
  const status = { ...binding.status, schedulerObservingAffinityName: affinityName };
  return withTasks({ ...binding, spec: { ...binding.spec, clusters }, status }, without(binding, undone));
}

const cancel = (binding: Binding, tasks: readonly EvictionTask[], { state }: MoveContext): BindingUpdate => ({
  binding: redecided(binding, restored(binding, tasks), state, { handoverFrom: binding }),
  events: eventsFor(
    binding,
    'EvictionCancelled',
    `It stays on ${clustersOf(tasks).join(', ')}, where the cause has gone`,
  ),
});

/** Gives up a voluntary move, unless the placement no longer lets it stay where it was. */
function giveUp(
  binding: Binding,
  tasks: readonly EvictionTask[],
  failed: readonly string[],
  { now, state }: MoveContext,
): BindingUpdate | undefined {
  const displacements = failed.map((cluster) => ({
    cluster,
    reason: EvictionReason.handover,
    since: exactTimestamp(now),
    failed: true,
  }));
  const back = redecided(binding, withDisplacements(restored(binding, tasks), displacements), state);
  const isBack = clustersOf(tasks).every((cluster) => back.spec.clusters?.some(({ name }) => name === cluster));
  const message = `It stays on ${clustersOf(tasks).join(', ')}, since it did not become healthy on ${failed.join(', ')}`;
  return isBack ? { binding: back, events: eventsFor(binding, 'HandoverFailed', message, warningEvent) } : undefined;
}

/** The next change to the binding's tasks, or else what each is waiting for. */
export function advanceTasks(binding: Binding, context: MoveContext): { change?: BindingUpdate; waits: Wait[] } {
  const decisions = (binding.spec.gracefulEvictionTasks ?? []).map((task) => ({
    task,
    decision: decideTask(task, binding, context),
  }));
  const [finished = [], cancelled = []] = ['finish', 'cancel'].map((end) =>
    decisions.flatMap(({ task, decision }) => (decision === end ? task : [])),
  );
  if (finished.length > 0) return { change: finish(binding, finished, context), waits: [] };
  if (cancelled.length > 0) return { change: cancel(binding, cancelled, context), waits: [] };

  const waits = decisions.flatMap(({ task, decision }) =>
    typeof decision === 'object' && 'reason' in decision ? { ...decision, task } : [],
  );
  const late = waits.filter(({ overdue }) => overdue?.length);
  if (late.length > 0) {
    const failed = [...new Set(late.flatMap(({ overdue = [] }) => overdue))];
    return {
      change: giveUp(
        binding,
        late.map(({ task }) => task),
        failed,
        context,
      ),
      waits,
    };
  }
  if (waits.length === decisions.length) return { waits };
  const amended = decisions.map(({ task, decision }) => ({
    ...task,
    ...(typeof decision === 'object' && 'amend' in decision && decision.amend),
  }));
  return { change: { binding: redecided(binding, withTasks(binding, amended), context.state), events: [] }, waits };
}
