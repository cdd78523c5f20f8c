import type { Static } from '@sinclair/typebox';
import { own } from '../json.ts';
import { checkLabelSelector, labelSelectorSchema } from '../label-selector.ts';
import { type ObjectName, type Resource, withFinalizer, withMarks } from '../object.ts';
import { defaulting, flag, int32, list, oneOf, struct, text } from '../schema/builders.ts';
import { withObjectHeader } from '../schema/schema.ts';
import { checkEach, type Faults } from '../validation.ts';
import {
  DEFAULT_SCHEDULER,
  deliveryFields,
  fieldsInUse,
  IGNORED_DELIVERY_FIELDS,
  suspensionFields,
} from './delivery.ts';
import { type MarkingKind, marksFor } from './marking-kind.ts';
import { checkPlacement, withPlacementDefaults } from './placement-rules.ts';

const resourceSelector = struct(
  { apiVersion: text, kind: text },
  { namespace: text, name: text, labelSelector: labelSelectorSchema },
);

const spec = struct(
  { resourceSelectors: list(resourceSelector) },
  {
    ...deliveryFields,
    priority: defaulting(int32, 0),
    preemption: defaulting(oneOf('Always', 'Never'), 'Never'),
    schedulerName: defaulting(text, DEFAULT_SCHEDULER),
    suspension: struct({}, suspensionFields),
    activationPreference: oneOf('Lazy'),
    association: flag,
    dependentOverrides: list(text),
    schedulePriority: struct({ priorityClassName: text, priorityClassSource: oneOf('KubePriorityClass') }, {}),
  },
);

/** A PropagationPolicy or, with no namespace, a ClusterPropagationPolicy. */
export type Policy = Resource<Static<typeof spec>>;
export type ResourceSelector = Static<typeof resourceSelector>;

type PolicyKind = MarkingKind<Policy>;

function* checkPolicy({ metadata, spec }: Policy): Faults {
  const { resourceSelectors, suspension } = spec;
  if (resourceSelectors.length === 0) yield { field: 'spec.resourceSelectors', message: 'needs at least one selector' };
  yield* checkEach('spec.resourceSelectors', resourceSelectors, function* (at, selector) {
    for (const key of ['apiVersion', 'kind'] as const) {
      if (!selector[key]) yield { field: `${at}.${key}`, message: 'is required' };
    }
    if (metadata.namespace && selector.namespace !== metadata.namespace) {
      const message = 'namespace of resource selector must be the same as the namespace of the policy';
      yield { field: `${at}.namespace`, message };
    }
    if (spec.preemption === 'Always' && !selector.name) {
      const message =
        'name cannot be empty if preemption is Always, the empty name may cause unexpected resources preemption';
      yield { field: `${at}.name`, message };
    }
    yield* checkLabelSelector(`${at}.labelSelector`, selector.labelSelector);
  });
  yield* checkPlacement('spec.placement', spec.placement);
  if (suspension?.dispatching && suspension.dispatchingOnClusters?.clusterNames?.length) {
    const message = 'suspension dispatching cannot co-exist with dispatchingOnClusters.clusterNames';
    yield { field: 'spec.suspension', message };
  }
}

function withPolicyDefaults(policy: Policy): Policy {
  const { resourceSelectors, placement } = policy.spec;
  return {
    ...policy,
    spec: {
      ...policy.spec,
      resourceSelectors: resourceSelectors.map((selector) =>
        selector.namespace ? selector : { ...selector, namespace: policy.metadata.namespace },
      ),
      placement: placement && withPlacementDefaults(placement),
    },
  };
}

function policyKind(
  names: Pick<PolicyKind, 'kind' | 'plural' | 'shortNames' | 'namespaced' | 'finalizer'>,
): PolicyKind {
  const marks = marksFor(names.kind);
  return {
    ...names,
    marks,
    apiVersion: 'policy.karmada.io/v1alpha1',
    categories: ['karmada-io'],
    schema: withObjectHeader(struct({ spec }, {})),
    hasStatus: false,
    onCreate: (policy, { newUid }) =>
      withFinalizer(withMarks(policy, { labels: { [marks.id]: newUid() } }), names.finalizer),
    onWrite: withPolicyDefaults,
    *validate(policy, stored) {
      yield* checkPolicy(policy);
      if (!stored) return;
      if (policy.spec.schedulerName !== stored.spec.schedulerName) {
        yield { field: 'spec.schedulerName', message: 'the schedulerName should not be updated' };
      }
      if (policyIdOf(policy) !== policyIdOf(stored)) {
        const message = `label ${marks.id} is immutable, it can only be set by the system during creation`;
        yield { field: 'metadata.labels', message };
      }
    },
    ignoredFields: fieldsInUse(
      ...IGNORED_DELIVERY_FIELDS,
      'spec.activationPreference',
      'spec.association',
      'spec.dependentOverrides',
    ),
  };
}

export const PropagationPolicy = policyKind({
  kind: 'PropagationPolicy',
  plural: 'propagationpolicies',
  shortNames: ['pp'],
  namespaced: true,
  finalizer: 'karmada.io/propagation-policy-controller',
});

export const ClusterPropagationPolicy = policyKind({
  kind: 'ClusterPropagationPolicy',
  plural: 'clusterpropagationpolicies',
  shortNames: ['cpp'],
  namespaced: false,
  finalizer: 'karmada.io/cluster-propagation-policy-controller',
});

export const POLICY_KINDS = [PropagationPolicy, ClusterPropagationPolicy];

export const policyKindOf = ({ namespace }: ObjectName): PolicyKind =>
  namespace ? PropagationPolicy : ClusterPropagationPolicy;

export const policyIdOf = ({ metadata }: Policy): string => own(metadata.labels, policyKindOf(metadata).marks.id) ?? '';
