// The record that a Work keeps of the overrides that went into it.
import { listAt, objectAt, own, stringAt, stringifyJson, tryParseJson } from '@flotilla/base/json';
import { withMarks, withoutMarks } from '@flotilla/kube';
import type { Overriders } from '../override-policy/index.ts';
import type { Work } from './kind.ts';

export interface AppliedRule {
  readonly policyName: string;
  readonly overriders: Overriders;
}

export interface AppliedOverrides {
  readonly clusterWide: readonly AppliedRule[];
  readonly namespaced: readonly AppliedRule[];
}

const KEYS = [
  ['clusterWide', 'policy.karmada.io/applied-cluster-overrides'],
  ['namespaced', 'policy.karmada.io/applied-overrides'],
] as const;

export const withAppliedOverrides = (work: Work, overridden: AppliedOverrides): Work =>
  KEYS.reduce(
    (marked, [scope, key]) =>
      overridden[scope].length > 0
        ? withMarks(marked, { annotations: { [key]: stringifyJson(overridden[scope]) } })
        : withoutMarks(marked, [key]),
    work,
  );

/** Anyone who may write a Work can write the annotation, and what is no such record counts as none. */
function rulesIn(text = '[]'): AppliedRule[] {
  const isRule = (rule: unknown): rule is AppliedRule =>
    stringAt(rule, 'policyName') !== undefined && objectAt(rule, 'overriders') !== undefined;
  return listAt(tryParseJson(text)).filter(isRule);
}

export function appliedOverridesOf({ metadata }: Work): AppliedOverrides {
  const [clusterWide = [], namespaced = []] = KEYS.map(([, key]) => rulesIn(own(metadata.annotations, key)));
  return { clusterWide, namespaced };
}

/** The names of the policies. */
export function overridesAppliedTo(work: Work): string[] {
  const { clusterWide, namespaced } = appliedOverridesOf(work);
  return [...clusterWide, ...namespaced].map(({ policyName }) => policyName);
}
