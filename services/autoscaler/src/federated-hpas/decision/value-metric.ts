// The replicas that a single value asks for: Object and External.
import type { MetricSource } from '@flotilla/kinds/federated-hpa';
import { type Observation, type Reading, thousandthsOf } from './observation.ts';
import { type Proposal, type ProposalContext, quantityOf, replicasFor } from './proposal.ts';

/** Whether its target is for the value as a whole, and not for each pod's part of it. */
export const targetsWholeValue = ({ target: { type, value, averageValue } }: MetricSource): boolean =>
  value !== undefined && (averageValue === undefined || type === 'Value');

function byWholeValue(value: number, target: number, observation: Observation, context: ProposalContext): number {
  if (context.replicas === 0) return Math.ceil(value / target);
  if (context.isTolerated(value / target)) return context.replicas;
  const ready = observation.pods.filter(({ phase, readiness }) => phase === 'Running' && readiness?.isReady);
  return replicasFor({ level: value, target, pods: ready.length }, observation, context);
}

export function proposeByValue(
  { source, value }: Reading,
  observation: Observation,
  context: ProposalContext,
): Proposal {
  if (value === undefined) return { fault: 'no cluster has reported it' };
  if (targetsWholeValue(source)) {
    const replicas = byWholeValue(value, thousandthsOf(source.target.value ?? 0), observation, context);
    return { replicas, current: { value: quantityOf(value) } };
  }
  const { runningReplicas, podsPerReplica } = observation;
  const target = thousandthsOf(source.target.averageValue ?? 0);
  const isTolerated = context.replicas > 0 && context.isTolerated(value / (target * runningReplicas));
  return {
    replicas: isTolerated ? context.replicas : Math.ceil(value / (target * podsPerReplica)),
    current: { averageValue: quantityOf(Math.ceil(value / Math.max(runningReplicas, 1))) },
  };
}
