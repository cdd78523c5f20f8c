// Fields of the built-in kinds that a member's record of owners gets wrong, or leaves out.
import { objectAt, own } from '@flotilla/base/json';
import { groupKindOf, type ObjectType } from '@flotilla/kube';
import { at, itemsAt, setAt, textAt } from '../shared/paths.ts';
import { keep, keepIf, keepInContainers, type Retain } from '../shared/retain.ts';

/** The default depends on the image, which may change while the policy may not. */
const keepPullPolicies = keepInContainers((container, counterpart) => ({
  ...(container as object),
  imagePullPolicy: at(container, 'imagePullPolicy') || at(counterpart, 'imagePullPolicy'),
}));

const isSameToleration = (a: unknown, b: unknown) =>
  ['key', 'value', 'effect'].every((field) => textAt(a, field) === textAt(b, field));

/** Admission adds to both. Each has a single owner, and a Pod can lose no part of either. */
const keepScheduling: Retain = (desired, observed) => {
  const ours = itemsAt(desired, 'spec.tolerations');
  const theirs = itemsAt(observed, 'spec.tolerations').filter((one) => !ours.some((our) => isSameToleration(our, one)));
  const tolerant = theirs.length > 0 ? setAt(desired, 'spec.tolerations', [...ours, ...theirs]) : desired;
  const [selector, wanted] = [observed, desired].map((pod) => objectAt(pod, 'spec', 'nodeSelector'));
  return selector && wanted ? setAt(tolerant, 'spec.nodeSelector', { ...selector, ...wanted }) : tolerant;
};

const FIXED_FIELDS: Readonly<Record<string, Retain>> = {
  'Pod.': (desired, observed) => keepScheduling(keepPullPolicies(desired, observed), observed),
  'ClusterRole.rbac.authorization.k8s.io': keepIf(({ aggregationRule }) => Boolean(aggregationRule), 'rules'),
  'Service.': (desired, observed) =>
    at(desired, 'spec.type') === 'LoadBalancer' && !at(desired, 'spec.loadBalancerClass')
      ? keep('spec.loadBalancerClass')(desired, observed)
      : desired,
};

/** The manifest with the fields that the member has settled, though its record of owners may not say so. */
export const withFixedFields: Retain = (desired, observed) =>
  own(FIXED_FIELDS, groupKindOf(desired))?.(desired, observed) ?? desired;

const DISCARDED_FIELDS: Readonly<Record<string, readonly string[]>> = {
  'Secret.': ['stringData'],
  'Service.': ['spec.sessionAffinityConfig', 'spec.internalTrafficPolicy', 'spec.ipFamilies', 'spec.ipFamilyPolicy'],
};

/** The fields that Kubernetes accepts and does not store, because they have been converted or do not apply. */
export const discardedFieldsOf = (type: ObjectType): readonly string[] =>
  own(DISCARDED_FIELDS, groupKindOf(type)) ?? [];

/** The lists to which its bundled Retain rule adds whatever else the copy has in them. */
export const sharedListsOf = (type: ObjectType): readonly string[] =>
  groupKindOf(type) === 'ServiceAccount.' ? ['secrets', 'imagePullSecrets'] : [];
