// When a Lazy policy takes effect: at the user's next edit of the template. All that this reads is stored.
import { digestOf } from '@flotilla/base';
import { filterKeys, own } from '@flotilla/base/json';
import { type Binding, originOf } from '@flotilla/kinds/binding';
import type { Policy } from '@flotilla/kinds/propagation-policy';
import type { Snapshot } from '@flotilla/kinds/snapshot';
import { AWAITING_EDIT, contentOf, SKIP_NAMESPACE } from '@flotilla/kinds/template';
import { generationOf, type KubeObject, revisionOf, withMarks, withMetadata } from '@flotilla/kube';

const isUsers = (key: string) => !key.includes('.karmada.io') || key === SKIP_NAMESPACE;

function digestOfEdits(template: KubeObject): string {
  const content = contentOf(template);
  const { labels, annotations } = content.metadata;
  return digestOf(
    withMetadata(content, {
      generation: undefined,
      labels: filterKeys(labels, isUsers),
      annotations: filterKeys(annotations, isUsers),
    }),
  );
}

/** The revision at which the policy got its spec. Writing its status moves its own. */
export const specRevisionOf = (policy: Policy): number =>
  policy.status?.observedGeneration === generationOf(policy) ? Number(policy.status.specVersion) : revisionOf(policy);

export function awaitsEdit(
  template: KubeObject,
  policy: Policy,
  binding: Binding | undefined,
  snapshot: Snapshot | undefined,
): boolean {
  if (policy.spec.activationPreference !== 'Lazy') return false;
  const digest = digestOfEdits(template);
  const awaited = own(template.metadata.annotations, AWAITING_EDIT);
  if (awaited !== undefined) return awaited === digest;

  const origin = binding && originOf(binding);
  // A dependency's snapshot follows the template, and so says nothing of what a policy has applied.
  const applied = origin === 'policy' || origin === 'released' ? snapshot?.template : undefined;
  // To take back an edit that a quota has refused is an edit too.
  if (applied && digestOfEdits(applied) === digest) return !binding?.spec.pendingResize;
  return origin !== 'policy' && revisionOf(template) < specRevisionOf(policy);
}

export const awaitingEdit = (template: KubeObject): KubeObject =>
  withMarks(template, { annotations: { [AWAITING_EDIT]: digestOfEdits(template) } });
