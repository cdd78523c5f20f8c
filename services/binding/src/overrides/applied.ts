// The record that a Work keeps of the overrides that went into it.
import { own, stringifyJson, withMarks, withoutMarks, type Work } from '@flotilla/model';
import type { AppliedRule, Overridden } from './apply.ts';

const KEYS = [
  ['clusterWide', 'policy.karmada.io/applied-cluster-overrides'],
  ['namespaced', 'policy.karmada.io/applied-overrides'],
] as const;

export const withAppliedOverrides = (work: Work, overridden: Overridden): Work =>
  KEYS.reduce(
    (result, [scope, key]) =>
      overridden[scope].length > 0
        ? withMarks(result, { annotations: { [key]: stringifyJson(overridden[scope]) } })
        : withoutMarks(result, [key]),
    work,
  );

/** The names of the policies, for a Work that has just been rendered. */
export const overridesAppliedTo = ({ metadata }: Work): string[] =>
  KEYS.flatMap(([, key]) => JSON.parse(own(metadata.annotations, key) ?? '[]') as AppliedRule[]).map(
    ({ policyName }) => policyName,
  );
