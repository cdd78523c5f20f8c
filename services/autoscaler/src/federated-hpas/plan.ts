// Turns a decision into writes. The template and the history change in one commit, so no rescale goes unrecorded.
import { timestamp } from '@flotilla/base';
import { unlessEmpty } from '@flotilla/base/json';
import { FederatedHPA } from '@flotilla/kinds/federated-hpa';
import { conditionsWith, type ConditionUpdate, generationOf, normalEvent, uidOf, warningEvent } from '@flotilla/kube';
import type { Effect } from '@flotilla/runtime';
import { put } from '@flotilla/store';
import { type NotScalable, refusalOf, replicasOf, type Scalable, scaleTo } from '../scale.ts';
import { ableToScale, contested } from './decision/conditions.ts';
import { decide, type Decision, type Problem } from './decision/decide.ts';
import { historyFor, withRescale } from './decision/history.ts';
import { paceOf } from './decision/pace.ts';

export interface PlanInputs extends Pick<Problem, 'autoscaler' | 'observed' | 'settings' | 'now'> {
  readonly target: Scalable | NotScalable;
  /** What else sets the target's replicas. */
  readonly rival?: { readonly reason: string; readonly message: string };
}

export interface Plan {
  readonly effects: readonly Effect[];
  /** By how many replicas the template changes. */
  readonly change: number;
}

type Status = Omit<NonNullable<FederatedHPA['status']>, 'conditions'>;

/** Where an event's reason is not that of its condition. */
const EVENT_REASONS = new Map([
  ['FailedGetBinding', 'FailedGetBindings'],
  ['FailedUpdateScale', 'FailedRescale'],
]);
const isFault = ({ status, type, reason }: ConditionUpdate) =>
  type === 'Contested' || (status === 'False' && type !== 'ScalingLimited' && reason !== 'ScalingDisabled');

/** A condition that this pass has not come to is dropped, since it may no longer be true. */
function report({ autoscaler, now }: PlanInputs, status: Status, updates: readonly ConditionUpdate[]): Effect[] {
  const conditions = conditionsWith(autoscaler, now, ...updates).filter(({ type }) =>
    updates.some((one) => one.type === type),
  );
  const { lastScaleTime } = autoscaler.status ?? {};
  const observedGeneration = generationOf(autoscaler);
  return [
    put(FederatedHPA, autoscaler, {
      ...autoscaler,
      status: { lastScaleTime, ...status, observedGeneration, conditions },
    }),
    ...conditions
      .filter(isFault)
      .map(({ reason, message }) => warningEvent(autoscaler, EVENT_REASONS.get(reason) ?? reason, message)),
  ];
}

function metricWarnings(autoscaler: FederatedHPA, { failures = [], conditions }: Decision): Effect[] {
  const inactive = conditions.find(({ reason }) => reason === failures[0]?.reason);
  const unreported = inactive
    ? [{ ...inactive, reason: 'FailedComputeMetricsReplicas' }, ...failures.slice(1)]
    : failures;
  return unreported.map(({ reason, message }) => warningEvent(autoscaler, reason, message));
}

export function planAutoscaler(inputs: PlanInputs): Plan {
  const { autoscaler, target, rival, settings, now } = inputs;
  if ('reason' in target) {
    return {
      effects: report(inputs, { desiredReplicas: 0 }, [ableToScale(false, target.reason, target.message)]),
      change: 0,
    };
  }
  const from = replicasOf(target);
  const decision = decide({
    ...inputs,
    replicas: from,
    history: historyFor(
      autoscaler.status?.history,
      uidOf(target.template),
      Math.min(from, autoscaler.spec.maxReplicas),
      now,
    ),
  });
  const { replicas: to, reason = '', history } = decision;
  const status = {
    currentReplicas: from,
    desiredReplicas: from,
    currentMetrics: unlessEmpty(decision.currentMetrics),
    history,
  };
  const conditions = [...decision.conditions, ...(rival ? [contested(true, rival.reason, rival.message)] : [])];
  const warnings = metricWarnings(autoscaler, decision);

  const refusal = to === from ? undefined : refusalOf(target, to);
  if (refusal) {
    conditions.push(ableToScale(false, 'FailedUpdateScale', `the target cannot have ${to} replicas: ${refusal}`));
  }
  if (to === from || refusal) return { effects: [...report(inputs, status, conditions), ...warnings], change: 0 };

  const rescaled = {
    ...status,
    desiredReplicas: to,
    lastScaleTime: timestamp(now),
    history: withRescale(history, { from, to, reason }, now, paceOf(autoscaler, settings).longestPeriodMs),
  };
  const effects = [
    scaleTo(target, to, now),
    ...report(inputs, rescaled, [
      ...conditions,
      ableToScale(true, 'SucceededRescale', `the target was given ${to} replicas`),
    ]),
    ...warnings,
    normalEvent(autoscaler, 'SuccessfulRescale', `New size: ${to}; reason: ${reason}`),
  ];
  return { effects, change: to - from };
}
