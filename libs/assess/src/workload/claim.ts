// From the template to its binding.
import { jsonEqual, own } from '@flotilla/base/json';
import { type Binding, originOf, isEditRefused } from '@flotilla/kinds/binding';
import type { Policy } from '@flotilla/kinds/propagation-policy';
import {
  AWAITING_EDIT,
  contentOf,
  isNamespace,
  NOT_PROPAGATED,
  NOT_PROPAGATED_REASON,
  whyNotEverywhere,
  whyNotPropagated,
} from '@flotilla/kinds/template';
import { isTerminating, type KubeObject, type ObjectReference, referenceTo } from '@flotilla/kube';
import { awaiting } from './awaiting.ts';
import type { WorkloadInputs } from './inputs.ts';
import type { Reason } from './reasons.ts';

/** The part of a policy that its bindings get as it is, and that decides what is sent where. */
const termsOf = ({ spec: { placement = {}, suspension, propagateDeps, conflictResolution } }: Binding | Policy) => [
  placement,
  suspension?.dispatching,
  suspension?.dispatchingOnClusters,
  propagateDeps,
  conflictResolution,
];

function unselected(template: KubeObject, { binding, nearMiss, fleet }: WorkloadInputs): Reason {
  const state = 'NotPropagated';
  if (binding) return { state, code: 'Released', nearMiss };
  const why = isNamespace(template) && whyNotEverywhere(template, fleet.exclusions);
  if (why) return { state, code: 'Excluded', why, from: 'EveryCluster', nearMiss };
  return { state, code: nearMiss?.misses[0].code ?? 'NoPolicy', nearMiss };
}

/** What the detector has noted on a template that it holds back. */
function heldBack({ metadata: { annotations } }: KubeObject, policy: ObjectReference): Reason | undefined {
  const state = 'Blocked';
  const message = own(annotations, NOT_PROPAGATED);
  if (!message) return own(annotations, AWAITING_EDIT) ? { state, code: 'LazyPolicy', policy } : undefined;
  const isInterpreters = own(annotations, NOT_PROPAGATED_REASON) === 'InterpreterFailed';
  return { state, code: isInterpreters ? 'InterpreterFailed' : 'PolicyNotReady', policy, message };
}

/** Nothing if the binding is of the template and the policy as they now are. */
export function claimReason(inputs: WorkloadInputs): Reason | undefined {
  const { template, policy, binding, snapshot, fleet, namesakes = [] } = inputs;
  if (!template) return { state: 'NotPropagated', code: 'NotFound', namesakes };
  if (isTerminating(template)) {
    return { state: 'Progressing', code: 'Deleting', finalizers: template.metadata.finalizers ?? [] };
  }
  const origin = binding && originOf(binding);
  const isCurrent = snapshot !== undefined && jsonEqual(snapshot, contentOf(template));
  const needsNoPolicy = origin === 'submitted' || (binding?.spec.requiredBy !== undefined && !policy);
  if (needsNoPolicy && isCurrent) return undefined;

  const why = whyNotPropagated(template, fleet.exclusions) ?? inputs.exclusion;
  if (why) return { state: 'NotPropagated', code: 'Excluded', why, from: 'Policies' };
  if (needsNoPolicy) return awaiting({ service: 'detector', action: 'Snapshot' }, fleet);
  if (!policy) return unselected(template, inputs);

  const reference = referenceTo(policy);
  // An edit that a quota has refused waits for that, and not for the detector.
  const isRefused = binding !== undefined && isEditRefused(binding);
  const isClaimed =
    (isCurrent || isRefused) && origin === 'policy' && binding && jsonEqual(termsOf(binding), termsOf(policy));
  return (
    heldBack(template, reference) ??
    (isClaimed ? undefined : awaiting({ service: 'detector', action: 'Claim', policy: reference }, fleet))
  );
}
