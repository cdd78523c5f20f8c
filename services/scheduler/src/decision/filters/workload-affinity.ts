import type { Filter } from './filter.ts';

/** The first of a group may go anywhere. A cluster that holds the workload holds one of the group. */
export const withItsGroup: Filter = ({ name }, { friends, held, spec }) =>
  friends.size === 0 || friends.has(name) || held.has(name)
    ? undefined
    : `cluster(s) did not hold a workload of affinity group ${spec.workloadAffinityGroups?.affinityGroup ?? ''}`;

export const apartFromItsGroup: Filter = ({ name }, { rivals, spec }) =>
  rivals.has(name)
    ? `cluster(s) held a workload of anti-affinity group ${spec.workloadAffinityGroups?.antiAffinityGroup ?? ''}`
    : undefined;
