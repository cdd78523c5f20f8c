// What a change of a binding says of where its workload runs, and how it fares there.
import { firstFew } from '@flotilla/base';
import { own } from '@flotilla/base/json';
import {
  APPLIED_PLACEMENT,
  type Binding,
  destinationsOf,
  EvictionReason,
  type EvictionTask,
  isDivided,
} from '@flotilla/kinds/binding';
import { claimantKeyOf } from '@flotilla/kinds/propagation-policy';
import { conditionOf, isTerminating } from '@flotilla/kube';
import { lackingIn, MAX_NAMED, type Remark } from './remark.ts';

const named = (names: readonly string[]) => firstFew(names, MAX_NAMED);
const sourceOf = ({ fromCluster }: EvictionTask) => fromCluster;
const sharesOf = (binding: Binding | undefined) =>
  new Map(binding?.spec.clusters?.map(({ name, replicas = 0 }) => [name, replicas]));

function policyOf(binding: Binding): string | undefined {
  const [first, name] = claimantKeyOf(binding)?.split('/') ?? [];
  return name ? `PropagationPolicy ${name}` : first && `ClusterPropagationPolicy ${first}`;
}

/** Each cluster whose share has changed, with the change in words. */
function movesBetween(before: Binding | undefined, after: Binding): Map<string, string> {
  const [from, to] = [sharesOf(before), sharesOf(after)];
  const changed = [...new Set([...from.keys(), ...to.keys()])].filter((name) => from.get(name) !== to.get(name));
  function inWords(name: string): string {
    const [old = 0, current = 0] = [from.get(name), to.get(name)];
    if (from.size === 0) return current > 0 ? `${name} (${current})` : name;
    return old === current ? `${name} ${to.has(name) ? 'added' : 'removed'}` : `${name} ${old} → ${current}`;
  }
  return new Map(changed.map((name) => [name, inWords(name)]));
}

function causeOfMove(before: Binding, { spec, metadata }: Binding): string {
  const [applied, applying] = [before.metadata, metadata].map((one) => own(one.annotations, APPLIED_PLACEMENT));
  if (applied !== applying) return 'Its placement was changed';
  if (Date.parse(spec.rescheduleTriggeredAt ?? '') > Date.parse(before.status?.lastScheduledTime ?? '')) {
    return 'It was rebalanced';
  }
  const shares = [...sharesOf(before).values()];
  const had = isDivided(before) ? shares.reduce((sum, one) => sum + one, 0) : shares[0];
  return had === (spec.replicas ?? 0) ? 'The clusters that can take it changed' : 'Its replicas were changed';
}

function* evictionsEnded(before: Binding, after: Binding): Iterable<Remark> {
  const ended = lackingIn(before.spec.gracefulEvictionTasks, after.spec.gracefulEvictionTasks, sourceOf);
  for (const { fromCluster: name, reason } of ended) {
    const clusters = [name];
    if (!sharesOf(after).has(name)) {
      yield { type: 'EvictionFinished', message: `The move from ${name} is done`, clusters };
    } else if (reason !== EvictionReason.handover) {
      yield { type: 'EvictionCancelled', message: `It stays on ${name}`, clusters };
    }
  }
}

function moveOf(before: Binding | undefined, after: Binding): Pick<Remark, 'type' | 'message'> {
  if (!before?.spec.clusters?.length) return { type: 'Placed', message: 'Placed on' };
  const begun = lackingIn(after.spec.gracefulEvictionTasks, before.spec.gracefulEvictionTasks, sourceOf);
  const causes = begun.filter(({ reason }) => reason !== EvictionReason.handover);
  if (causes.length > 0) {
    return {
      type: 'Evicted',
      message: `Evicted, since ${firstFew(
        causes.map((one) => one.message ?? one.reason),
        2,
        ', and ',
      )}:`,
    };
  }
  const returns = lackingIn(before.status?.displacedFrom, after.status?.displacedFrom, ({ cluster }) => cluster)
    .map(({ cluster }) => cluster)
    .filter((name) => sharesOf(after).has(name));
  if (returns.length > 0) return { type: 'FailedBack', message: `Returned to ${named(returns)}:` };
  const ended = lackingIn(before.spec.gracefulEvictionTasks, after.spec.gracefulEvictionTasks, sourceOf);
  const isCalledOff = ended.some(({ fromCluster }) => sharesOf(after).has(fromCluster));
  return { type: 'Moved', message: `${isCalledOff ? 'A move was called off' : causeOfMove(before, after)}:` };
}

/** A copy's first report is no change. */
function* healthChanges(before: Binding | undefined, after: Binding): Iterable<Remark> {
  const [earlier, reports = []] = [before?.status?.aggregatedStatus, after.status?.aggregatedStatus];
  if (!earlier || earlier === reports) return;
  const was = new Map(earlier.filter(({ applied }) => applied).map(({ clusterName, health }) => [clusterName, health]));
  for (const type of ['Unhealthy', 'Healthy'] as const) {
    const clusters = reports
      .filter(({ clusterName, health }) => health === type && (was.get(clusterName) ?? type) !== type)
      .map(({ clusterName }) => clusterName);
    if (clusters.length > 0) yield { type, message: `Became ${type.toLowerCase()} on ${named(clusters)}`, clusters };
  }
}

export function* placementRemarks(before: Binding | undefined, after: Binding | undefined): Iterable<Remark> {
  if (!after || isTerminating(after)) {
    const clusters = before && !isTerminating(before) ? destinationsOf(before) : [];
    if (clusters.length > 0) yield { type: 'Withdrawn', message: `Withdrawn from ${named(clusters)}`, clusters };
    return;
  }
  if (before?.spec !== after.spec) {
    if (before) yield* evictionsEnded(before, after);
    const moves = movesBetween(before, after);
    if (moves.size > 0) {
      const { type, message } = moveOf(before, after);
      const clusters = [...moves.keys()];
      yield { type, message: `${message} ${named([...moves.values()])}`, clusters, onBehalfOf: policyOf(after) };
    }
  }
  const scheduled = conditionOf(after, 'Scheduled');
  if (scheduled?.status === 'False' && scheduled.reason !== conditionOf(before ?? {}, 'Scheduled')?.reason) {
    yield { type: 'NotScheduled', message: `Cannot be placed: ${scheduled.message}`, onBehalfOf: policyOf(after) };
  }
  yield* healthChanges(before, after);
}
