// Which policy stages a binding.
import { compareText } from '@flotilla/base/json';
import type { Binding } from '@flotilla/kinds/binding';
import { type RolloutPolicy, rolloutPolicyFor, strictnessOf } from '@flotilla/kinds/rollout-policy';
import { importedServiceOf } from '@flotilla/kinds/service-import';
import { allSelectorKeysFor } from '@flotilla/kinds/template';
import { keyOf, type KubeObject, referenceTo } from '@flotilla/kube';
import type { Caches } from '../caches.ts';
import { usersOf } from './retention.ts';

export interface Choice {
  readonly policy: RolloutPolicy;
  /** The policy is a release's, and selects only a workload that needs this object. */
  readonly isDependency?: true;
}

/** Of the policies that select any of these versions of one template. */
export function policySelecting(
  versions: readonly [KubeObject, ...KubeObject[]],
  caches: Caches,
): RolloutPolicy | undefined {
  const [template] = versions;
  const candidates = allSelectorKeysFor(referenceTo(template)).flatMap((key) =>
    caches.rolloutPoliciesBySelectorKey.get(key),
  );
  return rolloutPolicyFor(versions, caches.templates.catalog().apiVersionsOf(template), candidates);
}

/** One that selected the last completed revision still counts, or a change of labels would escape it. */
function selecting(binding: Binding, caches: Caches): RolloutPolicy | undefined {
  const template = caches.templateOf(binding);
  const proved = caches.historyOf(binding)?.revisions.findLast(({ completed }) => completed)?.template.value;
  return template && policySelecting([template, proved ?? template], caches);
}

/** The workloads that it follows. */
export const parentsOf = ({ spec }: Binding, { bindings }: Caches): Binding[] =>
  (spec.requiredBy ?? []).flatMap((parent) => bindings.get(keyOf(parent)) ?? []);

export function policyFor(binding: Binding, caches: Caches): Choice | undefined {
  if (caches.rolloutPolicies.size === 0) return undefined;
  // Endpoints that were held back would be those of pods that have gone.
  const template = caches.templateOf(binding);
  if (template && importedServiceOf(template)) return undefined;
  const policy = selecting(binding, caches);
  const [release] = [...parentsOf(binding, caches), ...usersOf(binding, caches).map((user) => user.binding)]
    .flatMap((parent) => (parent.spec.propagateDeps && selecting(parent, caches)) || [])
    .filter(({ spec }) => spec.together)
    .sort((a, b) => strictnessOf(b) - strictnessOf(a) || compareText(keyOf(a.metadata), keyOf(b.metadata)));
  if (policy && (!release || strictnessOf(policy) >= strictnessOf(release))) return { policy };
  return release && { policy: release, isDependency: true };
}
