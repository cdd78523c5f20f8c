import { compareText } from '@flotilla/base/json';
import type { History } from '@flotilla/kinds/rollout-history';
import type { RolloutPolicy } from '@flotilla/kinds/rollout-policy';
import { rankOf, selectorKeysFor } from '@flotilla/kinds/template';
import { type KubeObject, referenceTo } from '@flotilla/kube';
import type { Caches } from '../caches.ts';

/** The most particular. One that selected the last completed revision still counts, or a change of labels would escape it. */
export function policyFor(
  { rolloutPoliciesBySelectorKey, templates }: Caches,
  template: KubeObject,
  history?: History,
): RolloutPolicy | undefined {
  const candidates = selectorKeysFor(referenceTo(template)).flatMap((selectorKey) =>
    rolloutPoliciesBySelectorKey.get(selectorKey),
  );
  if (candidates.length === 0) return undefined;
  const apiVersions = templates.catalog().apiVersionsOf(template);
  const versions = [template, history?.revisions.findLast(({ completed }) => completed)?.template.value ?? template];
  const rankIn = ({ spec }: RolloutPolicy) =>
    Math.max(...versions.map((one) => rankOf(spec.resourceSelectors, { template: one, apiVersions })));
  return candidates
    .filter((policy) => rankIn(policy) > 0)
    .sort((a, b) => rankIn(b) - rankIn(a) || compareText(a.metadata.name, b.metadata.name))[0];
}
