import type { Filter, Rejection } from './filter.ts';

/** The first of a group may go anywhere. A cluster that holds the workload holds one of the group. */
export const withItsGroup: Filter = ({ affinityClusters, held, spec }) => {
  if (affinityClusters.size === 0) return undefined;
  const reason: Rejection = {
    code: 'WorkloadAffinity',
    phrase: `did not hold a workload of affinity group ${spec.workloadAffinityGroups?.affinityGroup ?? ''}`,
  };
  return ({ name }) => (affinityClusters.has(name) || held.has(name) ? undefined : reason);
};

export const apartFromItsGroup: Filter = ({ antiAffinityClusters, spec }) => {
  if (antiAffinityClusters.size === 0) return undefined;
  const reason: Rejection = {
    code: 'WorkloadAntiAffinity',
    phrase: `held a workload of anti-affinity group ${spec.workloadAffinityGroups?.antiAffinityGroup ?? ''}`,
  };
  return ({ name }) => (antiAffinityClusters.has(name) ? reason : undefined);
};
