import type { Clock } from '@flotilla/base';
import { type Change, changed, keysOf, versionsIn, watch } from '@flotilla/controller';
import { claimantKeyOf, type Policy, policyKindOf } from '@flotilla/kinds/propagation-policy';
import { faultOfKind, rankOf, type ResourceSelector } from '@flotilla/kinds/template';
import { generationOf, isTerminating, type KubeObject } from '@flotilla/kube';
import type { StoreController } from '@flotilla/runtime';
import { put } from '@flotilla/store';
import type { Caches } from '../caches.ts';
import { type Findings, policyStatusOf } from './plan.ts';

const MIN_DELAY_MS = 500;
const MAX_DELAY_MS = 10_000;
const DELAY_PER_TEMPLATE_MS = 10;

/** Counting is as dear as the policy is wide. */
function countingDelayOf(policy: Policy | undefined): number {
  if (!policy || policy.status?.observedGeneration !== generationOf(policy)) return MIN_DELAY_MS;
  return Math.min(MIN_DELAY_MS + DELAY_PER_TEMPLATE_MS * (policy.status.selectedTemplates ?? 0), MAX_DELAY_MS);
}

function findingsOn(policy: Policy, caches: Caches): Findings {
  const { resourceSelectors: selectors } = policy.spec;
  const selects = (selector: ResourceSelector) => (template: KubeObject) =>
    rankOf([selector], caches.subjectOf(template)) > 0 && !caches.whyNotTemplate(template);
  const selected = selectors.flatMap((selector) => caches.templatesFor(selector).filter(selects(selector)));
  return {
    selected: [...new Set(selected)],
    kindFaults: [...new Set(selectors.flatMap((selector) => faultOfKind(selector, caches.templates.catalog()) ?? []))],
    missingOverrides: caches.missingOverridesOf(policy),
  };
}

/** Says on each policy what it selects and holds, and why that may be nothing. */
export function policyStatusController(caches: Caches, clock: Clock): StoreController {
  const { templates, policies, overrides, definitions } = caches;

  function policiesSelecting(change: Change): string[] {
    return versionsIn(change).flatMap((template) => {
      const subject = caches.subjectOf(template);
      return keysOf(caches.candidatesFor(template).filter(({ spec }) => rankOf(spec.resourceSelectors, subject) > 0));
    });
  }

  return {
    name: 'policy-status',
    // For a new status too: a write whose reply was lost can land after the count that followed it.
    for: watch(policies),
    watches: [
      watch(templates.all)
        .when(changed((template) => [template.metadata.labels, claimantKeyOf(template)]))
        .to(policiesSelecting),
      watch(overrides).to(({ key }) => keysOf(caches.policiesByOverride.get(key))),
      watch(definitions).toAll(() => policies.keys()),
    ],
    debounceMs: (key) => countingDelayOf(policies.get(key)),
    async reconcile(key, { commit }) {
      const policy = policies.get(key);
      if (!policy || isTerminating(policy)) return;
      const status = policyStatusOf(policy, findingsOn(policy, caches), clock.now());
      await commit([put(policyKindOf(policy.metadata), policy, { ...policy, status })]);
    },
  };
}
