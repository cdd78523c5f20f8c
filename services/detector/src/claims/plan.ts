// The transactions that claim and release a template. Each changes template and binding together or not at all.
import { jsonEqual, own } from '@flotilla/base/json';
import {
  type Binding,
  bindingKindOf,
  originOf,
  withOrigin,
  withoutProposal,
  withScaledByMembers,
} from '@flotilla/kinds/binding';
import { withSettingsOf } from '@flotilla/kinds/placement';
import {
  CLAIM_MARK_KEYS,
  claimantOf,
  type Policy,
  policyIdOf,
  policyKindOf,
  withClaim,
} from '@flotilla/kinds/propagation-policy';
import { type FederatedResourceQuota, limitsOf, proposing } from '@flotilla/kinds/quota';
import {
  contentOf,
  isSharedService,
  NOT_PROPAGATED,
  NOT_PROPAGATED_REASON,
  type NotPropagatedReason,
  retainsReplicas,
  withoutNotes,
} from '@flotilla/kinds/template';
import { keyOf, type KubeObject, normalEvent, warningEvent, withMarks } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';
import type { Effect } from '@flotilla/runtime';
import { type Operation, put, remove, specUnchanged } from '@flotilla/store';
import { bindingOf, type BindingState } from '../bindings.ts';
import { takeSnapshot } from '../snapshots/plan.ts';
import { awaitingEdit, awaitsEdit } from './activation.ts';
import { type Needs, specFor, unlessOnlyLimitsAreNew } from './policy-spec.ts';
import { withoutServiceTolerations } from './shared-service.ts';

export interface Claim extends BindingState {
  readonly kind: Kind;
  readonly template: KubeObject;
  readonly policy: Policy;
  /** The policy that holds the template now, and still selects it. */
  readonly holder?: Policy;
  /** Those that are enforced in its namespace. */
  readonly quotas: readonly FederatedResourceQuota[];
}

const nameOf = ({ kind, metadata }: Policy) => `${kind} ${keyOf(metadata)}`;

/** As Karmada words it, which alerts match on. */
const applying = ({ metadata }: Policy) => `Apply ${metadata.namespace ? '' : 'cluster '}policy(${keyOf(metadata)})`;

/** Changes whose marks the binding has, and nothing that is delivered. */
function remarked(binding: Binding | undefined, policy: Policy | undefined): Operation[] {
  if (!binding) return [];
  const origin = originOf(binding) === 'dependency' ? 'dependency' : policy ? 'policy' : 'released';
  const draft = withClaim(withoutProposal(withoutServiceTolerations(binding)), policy);
  return [put(bindingKindOf(binding.metadata), binding, withOrigin(draft, origin))];
}

export const countsLimits = (quota: FederatedResourceQuota): boolean =>
  limitsOf(quota).some(({ resource }) => resource.startsWith('limits.'));

/** Holds only while the policy is as it was read, so a policy that has since been edited or deleted claims nothing. */
export function claim(state: Claim, needs: Needs): Effect[] {
  const { kind, template, policy, holder, bindingName, binding, snapshot, quotas } = state;
  const marked = withClaim(withoutNotes(template), policy);
  const isUnedited = binding && jsonEqual(snapshot?.template, contentOf(marked));
  const recorded = isUnedited && !quotas.some(countsLimits) ? unlessOnlyLimitsAreNew(needs, binding) : needs;
  const spec = specFor(marked, policy, recorded, binding);
  const bound = withScaledByMembers(bindingOf(marked, state, spec), retainsReplicas(template));
  const common = [
    specUnchanged(policyKindOf(policy.metadata), policy),
    ...(holder && holder !== policy
      ? [normalEvent(template, 'PreemptPolicySucceed', `${nameOf(policy)} took it from ${nameOf(holder)}`)]
      : []),
  ];

  const changesDelivery = !jsonEqual([binding?.spec, snapshot?.template], [bound.spec, contentOf(marked)]);
  if (changesDelivery && awaitsEdit(template, policy, binding, snapshot)) {
    return [
      ...common,
      put(kind, template, awaitingEdit(marked)),
      ...remarked(binding, policy),
      normalEvent(
        template,
        'ApplyPolicyDeferred',
        `${nameOf(policy)} is Lazy, and applies at the next edit of this object`,
      ),
    ];
  }
  const bind = (draft: Binding) =>
    put(bindingKindOf(bindingName), binding, withSettingsOf(withOrigin(withClaim(draft, policy), 'policy'), policy));
  // With no edit, nothing new would run: it has only become known what the copies need.
  const isKnownToRun = isUnedited && !binding.spec.pendingResize;
  const proposed = binding && !isKnownToRun && proposing(binding, bound.spec, quotas, needs);
  if (proposed) {
    // The policy still applies, to the template as it was admitted.
    const admitted = { ...proposed, resource: binding.spec.resource };
    return [...common, put(kind, template, marked), bind({ ...bound, spec: admitted })];
  }
  return [
    ...common,
    put(kind, template, marked),
    bind(bound),
    takeSnapshot(bindingName, snapshot, marked),
    normalEvent(template, 'ApplyPolicySucceed', `${nameOf(policy)} was applied`),
  ];
}

const EVENT_REASONS = { PolicyNotReady: 'ApplyPolicyFailed', InterpreterFailed: 'GetReplicasFailed' };

/** Says on the template why the policy cannot have it as it is. What is already delivered stays. */
export function refuse(
  { kind, template, policy, binding, snapshot }: Claim,
  reason: NotPropagatedReason,
  why: string,
): Effect[] {
  const keeper = binding && claimantOf(binding) === policyIdOf(policy) ? policy : undefined;
  const noted = withMarks(withClaim(withoutNotes(template), keeper), {
    annotations: { [NOT_PROPAGATED]: why, [NOT_PROPAGATED_REASON]: reason },
  });
  // This write must not pass for the edit that a Lazy policy waits for.
  const draft = awaitsEdit(template, policy, binding, snapshot) ? awaitingEdit(noted) : noted;
  const message = reason === 'PolicyNotReady' ? `${applying(policy)} failed: ${why}` : why;
  return [
    put(kind, template, draft),
    ...remarked(binding, keeper),
    warningEvent(template, EVENT_REASONS[reason], message),
  ];
}

/** An edit that replaces the labels leaves the annotations, and the other way round. */
function isMarked(template: KubeObject): boolean {
  const { labels, annotations } = template.metadata;
  const has = (key: string) => (own(labels, key) ?? own(annotations, key)) !== undefined;
  return [...CLAIM_MARK_KEYS, NOT_PROPAGATED].some(has) || isSharedService(template);
}

const unmarked = (found: { kind: Kind; object: KubeObject } | undefined): Operation[] =>
  found && isMarked(found.object)
    ? [put(found.kind, found.object, withClaim(withoutNotes(found.object), undefined))]
    : [];

/** Takes the marks off and leaves the copies running. It fails, and wipes nothing, if a new claim has come first. */
export const release = (
  found: { kind: Kind; object: KubeObject } | undefined,
  binding: Binding | undefined,
): Operation[] => [...unmarked(found), ...remarked(binding, undefined)];

/** Takes the marks off and removes the copies, but for those that other workloads need. */
export function releaseAndRemove(
  found: { kind: Kind; object: KubeObject },
  binding: Binding,
  holder: Policy,
): Effect[] {
  const kind = bindingKindOf(binding.metadata);
  const { resource, requiredBy, conflictResolution, preserveResourcesOnDeletion } = binding.spec;
  const spec = { resource, requiredBy, conflictResolution, preserveResourcesOnDeletion };
  const dependency = withOrigin(withClaim({ ...binding, spec, status: undefined }, undefined), 'dependency');
  return [
    specUnchanged(policyKindOf(holder.metadata), holder),
    ...unmarked(found),
    requiredBy ? put(kind, binding, dependency) : remove(kind, binding),
    normalEvent(found.object, 'CopiesRemoved', `${nameOf(holder)} let it go, and has flotilla.dev/on-release: Delete`),
  ];
}
