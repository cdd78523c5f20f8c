import { filterKeys, own } from '@flotilla/base/json';
import { keyIn, type KubeObject, withMarks, withoutMarks } from '@flotilla/kube';
import { labelValue } from '@flotilla/kube/schema';
import { marksFor } from '../placement/index.ts';
import { CLAIMED_ELSEWHERE, isSharedService } from '../template/index.ts';
import { type Policy, POLICY_KINDS, policyIdOf, policyKindOf } from './kind.ts';

/** On the binding of a Service that a MultiClusterService holds. */
export const BINDING_MANAGER = 'binding.karmada.io/managed-by';

/** Those of the policies, and of a MultiClusterService. */
export const CLAIM_MARK_KEYS = [
  ...[...POLICY_KINDS.map(({ marks }) => marks), marksFor('MultiClusterService')].flatMap((marks) =>
    Object.values(marks),
  ),
  BINDING_MANAGER,
];

/** The permanent id of the policy that has marked this template or binding. */
export const claimantOf = ({ metadata }: KubeObject): string | undefined =>
  POLICY_KINDS.map(({ marks }) => own(metadata.labels, marks.id)).find((id) => id !== undefined);

/** The key of that policy: `namespace/name`, or for a cluster-wide one its name. */
export function claimantKeyOf({ metadata: { annotations } }: KubeObject): string | undefined {
  return POLICY_KINDS.map(({ marks }) => keyIn(annotations, marks)).find((key) => key !== undefined);
}

/** The object with the marks of this policy alone, or with none. */
export function withClaim<T extends KubeObject>(object: T, policy: Policy | undefined): T {
  const unclaimed = withoutMarks(
    object,
    isSharedService(object) ? [...CLAIM_MARK_KEYS, CLAIMED_ELSEWHERE] : CLAIM_MARK_KEYS,
  );
  if (!policy) return unclaimed;
  const { marks } = policyKindOf(policy.metadata);
  const { name, namespace } = policy.metadata;
  const annotations = { [marks.name]: name, ...(namespace && { [marks.namespace]: namespace }) };
  // Older Karmada releases kept the names in labels, and people still select by them. A long name does not fit in one.
  const nameLabels = filterKeys(annotations, (key) => labelValue(annotations[key] ?? '') === undefined);
  return withMarks(unclaimed, { labels: { ...nameLabels, [marks.id]: policyIdOf(policy) }, annotations });
}
