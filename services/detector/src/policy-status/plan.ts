import { claimantOf, type Policy, policyIdOf } from '@flotilla/kinds/propagation-policy';
import { conditionsWith, type ConditionUpdate, generationOf, type KubeObject } from '@flotilla/kube';
import { specRevisionOf } from '../claims/activation.ts';

export interface Findings {
  readonly selected: readonly KubeObject[];
  /** What is wrong with the kinds that the selectors name. */
  readonly kindFaults: readonly string[];
  readonly missingOverrides: readonly string[];
}

export function policyStatusOf(
  policy: Policy,
  { selected, kindFaults, missingOverrides }: Findings,
  now: number,
): Policy['status'] {
  const observedGeneration = generationOf(policy);
  const condition = (type: string, isTrue: boolean, reason: string, message: string): ConditionUpdate => ({
    type,
    status: isTrue ? 'True' : 'False',
    reason,
    message,
    observedGeneration,
  });
  const conditions = [
    selected.length > 0
      ? condition('Selecting', true, 'TemplatesSelected', 'Its selectors match templates')
      : condition('Selecting', false, 'NothingSelected', 'No template matches its selectors'),
    kindFaults.length > 0
      ? condition('KindsServed', false, 'KindNotServed', kindFaults.join('; '))
      : condition('KindsServed', true, 'KindsServed', 'Every kind that it names is served'),
    missingOverrides.length > 0
      ? condition('OverridesPresent', false, 'OverrideMissing', `It waits for ${missingOverrides.join(', ')}`)
      : condition('OverridesPresent', true, 'OverridesPresent', 'It waits for no override policy'),
  ];
  return {
    observedGeneration,
    specVersion: String(specRevisionOf(policy)),
    selectedTemplates: selected.length,
    heldTemplates: selected.filter((template) => claimantOf(template) === policyIdOf(policy)).length,
    conditions: conditionsWith(policy, now, ...conditions),
  };
}
