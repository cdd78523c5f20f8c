import { timestamp } from '@flotilla/base';
import { jsonEqual, stringifyJson, unlessEmpty } from '@flotilla/base/json';
import {
  APPLIED_PLACEMENT,
  awaitsDecision,
  type Binding,
  bindingKindOf,
  QUOTA_EXCEEDED,
  withTemplateOf,
} from '@flotilla/kinds/binding';
import { describeExcess } from '@flotilla/kinds/quota';
import { conditionOf, conditionsWith, type KubeEvent, normalEvent, warningEvent, withMarks } from '@flotilla/kube';
import { nextGeneration } from '@flotilla/kube/kind';
import type { Decision } from './decision/decide.ts';
import type { FleetState } from './decision/fleet-state.ts';
import type { MoveConstraints } from './decision/problem.ts';
import { displacementsAfter, withHandovers } from './moves/handover.ts';
import { decideWithinQuota } from './quotas/decide.ts';
import { withGrowthCharged } from './quotas/growth.ts';
import { withVerdict } from './quotas/resize.ts';

function withAppliedPlacement(binding: Binding): Binding {
  const applied = stringifyJson(binding.spec.placement);
  return withMarks(binding, { annotations: { [APPLIED_PLACEMENT]: applied } });
}

/** If not even the size that it has can be placed, that is what it reports. */
export const outcomeOf = ({ metadata }: Binding, { reason, message, quotaExceeded }: Decision) =>
  quotaExceeded && reason === 'Success'
    ? { reason: QUOTA_EXCEEDED, message: describeExcess(metadata.namespace ?? '', quotaExceeded) }
    : { reason, message };

/**
 * The binding with a decision written into it: clusters, condition and observed generation, for one write. `stored` is
 * what that write replaces. If the decision changes nothing, neither does this.
 */
export function withDecision(stored: Binding | undefined, draft: Binding, decision: Decision, now: number): Binding {
  const { reason, clusters, affinityName, problem, quotaExceeded } = decision;
  const binding = withVerdict(draft, quotaExceeded);
  const isPlaced = reason === 'Success' && (!quotaExceeded || clusters.length > 0);
  const assigned =
    reason === 'Unschedulable'
      ? binding
      : withAppliedPlacement({ ...binding, spec: { ...binding.spec, clusters: unlessEmpty(clusters) } });
  const moved = decision.isGranted ? withGrowthCharged(stored, assigned, decision) : assigned;
  const placed = withHandovers(binding, moved, decision);

  const observedGeneration = nextGeneration(bindingKindOf(binding.metadata), stored, placed);
  const condition = {
    type: 'Scheduled',
    status: isPlaced && !quotaExceeded ? 'True' : 'False',
    ...outcomeOf(binding, decision),
    observedGeneration,
  } as const;
  const status = {
    ...placed.status,
    conditions: conditionsWith(binding, now, condition),
    schedulerObservedGeneration: observedGeneration,
    availableReplicas: decision.available,
    limitingQuotas: decision.limitingQuotas,
    displacedFrom: unlessEmpty(displacementsAfter(decision)),
    failures: awaitsDecision(binding) ? undefined : binding.status?.failures,
    ...(isPlaced && { schedulerObservingAffinityName: affinityName }),
  };
  if (!isPlaced || (!problem.isFresh && jsonEqual(status, binding.status))) return { ...placed, status };

  // It must pass the trigger, or the next decision would be a fresh one too.
  const afterTrigger = Date.parse(binding.spec.rescheduleTriggeredAt ?? '') + 1000;
  return { ...placed, status: { ...status, lastScheduledTime: timestamp(afterTrigger > now ? afterTrigger : now) } };
}

/** The draft of a stored binding, decided at once. */
export const redecided = (stored: Binding, draft: Binding, state: FleetState, constraints?: MoveConstraints): Binding =>
  withDecision(stored, draft, decideWithinQuota(stored, draft, state, constraints), state.now());

/** What is worth an event: a change of clusters or of verdict. */
export function eventsOf(before: Binding, after: Binding): KubeEvent[] {
  const resultOf = (binding: Binding) => [binding.spec.clusters, conditionOf(binding, 'Scheduled')?.reason];
  if (jsonEqual(resultOf(before), resultOf(after))) return [];
  const { status, message = '' } = conditionOf(after, 'Scheduled') ?? {};
  const shares = after.spec.clusters?.map(({ name, replicas }) => (replicas ? `${name}: ${replicas}` : name)) ?? [];
  return withTemplateOf(after).map((about) =>
    status === 'True'
      ? normalEvent(about, 'ScheduleBindingSucceed', `Placed on ${shares.join(', ')}`)
      : warningEvent(about, 'ScheduleBindingFailed', message),
  );
}
