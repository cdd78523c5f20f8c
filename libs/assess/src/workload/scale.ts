// A workload that runs nothing because it has been asked to.
import { numberAt } from '@flotilla/base/json';
import { type Binding, isComposite, isDivisible } from '@flotilla/kinds/binding';
import { manifestsOf } from '@flotilla/kinds/work';
import { isTerminating, type KubeObject } from '@flotilla/kube';
import type { WorkloadInputs } from './inputs.ts';
import type { Reason } from './reasons.ts';

/** With no requests, the binding of a workload at zero is like that of an object which has no replicas at all. */
export function scaleReasons(binding: Binding, { kind, snapshot, works }: WorkloadInputs): Reason[] {
  if (binding.spec.replicas) return [];
  const replicasIn = (object: KubeObject | undefined) =>
    numberAt(object, ...(kind?.scale?.specReplicas ?? ['spec', 'replicas']));
  const hasReplicas = isDivisible(binding) || (!isComposite(binding) && replicasIn(snapshot) === 0);
  const isOverridden = works.some((work) => !isTerminating(work) && replicasIn(manifestsOf(work)[0]));
  return hasReplicas && !isOverridden ? [{ state: 'Healthy', code: 'ScaledToZero' }] : [];
}
