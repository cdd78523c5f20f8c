import { jsonEqual } from '@flotilla/base/json';
import { claimantKeyOf, claimantOf, type Policy, policyIdOf, policyKindOf } from '@flotilla/kinds/propagation-policy';
import { faultOfKind, rankOf, type ResourceSelector } from '@flotilla/kinds/template';
import {
  conditionsWith,
  type ConditionUpdate,
  generationOf,
  isTerminating,
  keyOf,
  type KubeObject,
} from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { Controller, type Ownership, type Runtime } from '@flotilla/runtime';
import { put } from '@flotilla/store';
import { specRevisionOf } from './activation.ts';
import type { Registry } from './registry.ts';

const LEAST_DELAY = 500;
/** Counting is as dear as the policy is wide, and each write makes the claims under way start again. */
const countingDelayOf = ({ status }: Policy) => Math.min(LEAST_DELAY + 10 * (status?.selectedTemplates ?? 0), 10_000);

interface Findings {
  readonly selected: readonly KubeObject[];
  /** What is wrong with the kinds that the selectors name. */
  readonly kindFaults: readonly string[];
  readonly missingOverrides: readonly string[];
}

function statusOf(policy: Policy, { selected, kindFaults, missingOverrides }: Findings, now: number): Policy['status'] {
  const observedGeneration = generationOf(policy);
  const says = (type: string, isTrue: boolean, reason: string, message: string): ConditionUpdate => ({
    type,
    status: isTrue ? 'True' : 'False',
    reason,
    message,
    observedGeneration,
  });
  const conditions = [
    selected.length > 0
      ? says('Selecting', true, 'TemplatesSelected', 'Its selectors match templates')
      : says('Selecting', false, 'NothingSelected', 'No template matches its selectors'),
    kindFaults.length > 0
      ? says('KindsServed', false, 'KindNotServed', kindFaults.join('; '))
      : says('KindsServed', true, 'KindsServed', 'Every kind that it names is served'),
    missingOverrides.length > 0
      ? says('OverridesPresent', false, 'OverrideMissing', `It waits for ${missingOverrides.join(', ')}`)
      : says('OverridesPresent', true, 'OverridesPresent', 'It waits for no override policy'),
  ];
  return {
    observedGeneration,
    specVersion: String(specRevisionOf(policy)),
    selectedTemplates: selected.length,
    heldTemplates: selected.filter((template) => claimantOf(template) === policyIdOf(policy)).length,
    conditions: conditionsWith(policy, now, ...conditions),
  };
}

/** Says on each policy what it selects and holds, and why that may be nothing. */
export function reportPolicyStatus(runtime: Runtime, ownership: Ownership, registry: Registry): void {
  const { templates, policies, overrides } = registry;

  function findingsOn(policy: Policy): Findings {
    const { resourceSelectors: selectors } = policy.spec;
    const selects = (selector: ResourceSelector) => (template: KubeObject) =>
      rankOf([selector], registry.subjectOf(template)) > 0 && !registry.whyNotTemplate(template);
    const selected = selectors.flatMap((selector) => registry.templatesFor(selector).filter(selects(selector)));
    return {
      selected: [...new Set(selected)],
      kindFaults: [...new Set(selectors.flatMap((selector) => faultOfKind(selector, templates.catalog()) ?? []))],
      missingOverrides: registry.missingOverridesOf(policy),
    };
  }

  const controller = new Controller(runtime, ownership, {
    name: 'policy-status',
    keys: () => policies.keys(),
    async reconcile(key, { commit }) {
      const policy = policies.get(key);
      if (!policy || isTerminating(policy)) return 'done';
      const status = statusOf(policy, findingsOn(policy), runtime.clock.now());
      await commit([put(policyKindOf(policy.metadata), policy, { ...policy, status })]);
      return 'done';
    },
  });

  const recount = (policy: Policy) => controller.enqueueWithin(keyOf(policy.metadata), countingDelayOf(policy));
  policies.onChange(({ after }) => {
    if (!after) return;
    // A new status too: a write whose reply was lost can land after the count that followed it.
    if (after.status?.observedGeneration === generationOf(after)) recount(after);
    else controller.enqueueWithin(keyOf(after.metadata), LEAST_DELAY);
  });
  templates.all.onChange(({ object, before, after }) => {
    const standingOf = (template?: KubeObject) => template && [template.metadata.labels, claimantKeyOf(template)];
    if (jsonEqual(standingOf(before), standingOf(after))) return;
    const subjects = [before, after].flatMap((template) => (template ? registry.subjectOf(template) : []));
    const selects = ({ spec }: Policy) => subjects.some((subject) => rankOf(spec.resourceSelectors, subject) > 0);
    registry.candidatesFor(object).filter(selects).forEach(recount);
  });
  overrides.onChange(({ key }) => registry.policiesByOverride.get(key).forEach(recount));
  runtime.cache.view(builtIn.CustomResourceDefinition).onChange(() => policies.values().forEach(recount));
}
