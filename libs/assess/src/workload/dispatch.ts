// A Service that a MultiClusterService holds is not delivered until its slices are.
import { DISPATCHED, SERVICE_APPLIED } from '@flotilla/kinds/multi-cluster-service';
import { conditionOf, generationOf } from '@flotilla/kube';
import { awaiting } from './awaiting.ts';
import type { WorkloadInputs } from './inputs.ts';
import type { Reason } from './reasons.ts';

export function dispatchReasons({ multiClusterService: mcs, fleet }: WorkloadInputs): Reason[] {
  if (!mcs) return [];
  const [applied, dispatched] = [conditionOf(mcs, SERVICE_APPLIED), conditionOf(mcs, DISPATCHED)];
  const isDue =
    fleet.servicesDown.includes('network') ||
    applied?.observedGeneration !== generationOf(mcs) ||
    [applied, dispatched].some((one) => one?.reason.endsWith('Pending'));
  if (isDue) return [awaiting({ service: 'network', action: 'Dispatch' }, fleet)];
  return dispatched?.status === 'False'
    ? [{ state: 'Unhealthy', code: 'NotDispatched', message: dispatched.message }]
    : [];
}
