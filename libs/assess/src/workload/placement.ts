// From the binding to its clusters.
import { awaitsDecision, type Binding, whyNotScheduled } from '@flotilla/kinds/binding';
import { isTerminating } from '@flotilla/kube';
import { awaiting } from './awaiting.ts';
import { evictionReasons } from './eviction.ts';
import type { WorkloadInputs } from './inputs.ts';
import { quotaReasons } from './quota.ts';
import type { Reason } from './reasons.ts';
import { scaleReasons } from './scale.ts';
import { unplacedReasons } from './unplaced.ts';

export function placementReasons(binding: Binding, inputs: WorkloadInputs): Reason[] {
  const { placement, suspension, clusters } = binding.spec;
  const why = placement && !isTerminating(binding) && whyNotScheduled(binding);
  if (why) {
    const code = suspension?.scheduling ? 'SchedulingSuspended' : 'OtherScheduler';
    return [{ state: clusters ? 'Healthy' : 'Blocked', code, why }, ...quotaReasons(binding, inputs)];
  }
  if (awaitsDecision(binding)) return [awaiting({ service: 'scheduler', action: 'Schedule' }, inputs.fleet)];
  return [
    ...unplacedReasons(binding, inputs),
    ...quotaReasons(binding, inputs),
    ...evictionReasons(binding),
    ...scaleReasons(binding, inputs),
  ];
}
