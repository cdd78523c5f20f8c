// How an eviction begins.
import { timestamp } from '@flotilla/base';
import { compileJsonTemplate, unlessEmpty } from '@flotilla/base/json';
import { type Binding, type EvictionTask, withTemplateOf } from '@flotilla/kinds/binding';
import { reportIn } from '@flotilla/kinds/work';
import { isConditionTrue, type StringMap, warningEvent } from '@flotilla/kube';
import { labelValue } from '@flotilla/kube/schema';
import { redecided } from '../record.ts';
import { type Cause, causesOf } from './causes.ts';
import type { Finding, Move, MoveContext, Wait } from './context.ts';
import { withTasks } from './handover.ts';

function preservedStateOf(
  { cluster, statePreservation }: Cause,
  { works }: MoveContext,
): { labels: StringMap; fault?: string } {
  const labels: [string, string][] = [];
  for (const { aliasLabelName, jsonPath } of statePreservation?.rules ?? []) {
    const value = compileJsonTemplate(jsonPath)?.(reportIn(works.get(cluster))?.status);
    if (value === undefined) return { labels: {}, fault: `its status has nothing at ${jsonPath}` };
    if (labelValue(value)) return { labels: {}, fault: `its status has no valid label value at ${jsonPath}` };
    labels.push([aliasLabelName, value]);
  }
  return { labels: Object.fromEntries(labels) };
}

function obstacleTo(cause: Cause, context: MoveContext): Wait | undefined {
  const { dueAt, task } = cause;
  if (context.now < dueAt) {
    return {
      reason: 'Tolerated',
      message: `${task.message}, which is tolerated until ${timestamp(dueAt)}`,
      until: dueAt,
    };
  }
  // After an outage of our own, clusters become Ready one by one. The last must not be taken for the only one down.
  const cluster = context.clusterNamed(cause.cluster);
  if (cluster && !isConditionTrue(cluster, 'Ready') && isConditionTrue(cluster, 'Responding')) {
    return { reason: 'ClusterRecovering', message: `${task.message}, but it answers again and may soon be Ready` };
  }
  const { fault } = preservedStateOf(cause, context);
  return fault ? { reason: 'StateUnavailable', message: `${task.message}, but ${fault} to preserve` } : undefined;
}

/** All go at once, or one's replicas could be sent to the next. */
function evict(binding: Binding, causes: readonly Cause[], context: MoveContext): Move {
  const { clusters = [], gracefulEvictionTasks = [] } = binding.spec;
  const isEvicted = (name: string) => causes.some(({ cluster }) => cluster === name);
  const tasks = causes.map((cause): EvictionTask => ({
    ...cause.task,
    fromCluster: cause.cluster,
    replicas: clusters.find(({ name }) => name === cause.cluster)?.replicas || undefined,
    preservedLabelState: unlessEmpty(preservedStateOf(cause, context).labels),
    creationTimestamp: timestamp(context.now),
    previous: { clusters, affinityName: binding.status?.schedulerObservingAffinityName },
  }));
  const evicted = withTasks(
    { ...binding, spec: { ...binding.spec, clusters: unlessEmpty(clusters.filter(({ name }) => !isEvicted(name))) } },
    [...gracefulEvictionTasks.filter(({ fromCluster }) => !isEvicted(fromCluster)), ...tasks],
  );
  const cause = causes.map(({ task }) => task.message).join(', and ');
  return {
    cause,
    binding: redecided(binding, evicted, context.state),
    events: withTemplateOf(binding).map((about) => warningEvent(about, 'EvictionStarted', cause)),
  };
}

export function evictionsDue(binding: Binding, context: MoveContext): Finding {
  const examined = causesOf(binding, context).map((cause) => ({ cause, wait: obstacleTo(cause, context) }));
  const due = examined.flatMap(({ cause, wait }) => (wait ? [] : cause));
  return {
    move: due.length > 0 ? evict(binding, due, context) : undefined,
    waits: examined.flatMap(({ wait }) => wait ?? []),
  };
}
