// What a binding asks of the scheduler.
import { conditionOf, generationOf } from '@flotilla/kube';
import { DEFAULT_SCHEDULER } from '../placement/index.ts';
import type { Binding } from './schema.ts';

/** The placement of the last decision, as JSON. */
export const APPLIED_PLACEMENT = 'policy.karmada.io/applied-placement';

/** The scheduler's filters, each by the reason for which it rejects a cluster. */
export type RejectionCode =
  | 'ClusterTerminating'
  | 'ApiNotServed'
  | 'NamespaceNotTaken'
  | 'TaintUntolerated'
  | 'AffinityMismatch'
  | 'TopologyMissing'
  | 'EvictionUnderWay'
  | 'FailedThere'
  | 'AwaitingFailback'
  | 'JobWouldRepeat'
  | 'WorkloadAffinity'
  | 'WorkloadAntiAffinity';

/** Why Flotilla's scheduler leaves this binding alone, if it does. */
export function whyNotScheduled({ spec, metadata }: Binding): string | undefined {
  if (metadata.deletionTimestamp) return 'it is being deleted';
  if (!spec.placement) return 'it has no spec.placement';
  if (spec.suspension?.scheduling) return 'spec.suspension.scheduling is set';
  const { schedulerName } = spec;
  return schedulerName && schedulerName !== DEFAULT_SCHEDULER ? `spec.schedulerName is "${schedulerName}"` : undefined;
}

/** Whether `spec.clusters` may still be about to change for the spec as it now stands. */
export const awaitsDecision = (binding: Binding): boolean =>
  !whyNotScheduled(binding) && binding.status?.schedulerObservedGeneration !== generationOf(binding);

/** The reason of `Scheduled` while a quota keeps a binding from being placed, or from growing. */
export const QUOTA_EXCEEDED = 'QuotaExceeded';

/** Whether the last decision found a place for it, if only at the size that a quota holds it to. */
export function isPlaced(binding: Binding): boolean {
  const { status, reason } = conditionOf(binding, 'Scheduled') ?? {};
  return status === 'True' || (reason === QUOTA_EXCEEDED && binding.spec.clusters !== undefined);
}
