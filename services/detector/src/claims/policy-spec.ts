// The part of a binding's spec that comes from its policy and its template.
import { jsonEqual, own, unlessEmpty } from '@flotilla/base/json';
import {
  type Binding,
  type Component,
  isDivided,
  isDivisible,
  type ReplicaRequirements,
} from '@flotilla/kinds/binding';
import type { Placement } from '@flotilla/kinds/placement';
import type { Policy } from '@flotilla/kinds/propagation-policy';
import type { KubeObject } from '@flotilla/kube';
import type { Interpretation } from '@flotilla/rules';
import { isIndexedJob } from '@flotilla/rules/status';

/** What has to be looked up or asked for it. */
export interface Needs {
  readonly demand: ReturnType<Interpretation['InterpretReplica']>;
  /** For a kind that has them, they take the place of replicas. */
  readonly components?: readonly Component[];
  /** The value of the policy's PriorityClass. */
  readonly priority?: number;
  /** Its kind has no rule that sets a copy's replicas. It is asked only under a quota. */
  readonly ignoresShares?: boolean;
}

/** A template that lacks the label is in no group. Groups are per namespace, so a cluster-scoped one is in none. */
function affinityGroupsOf(
  { metadata }: KubeObject,
  { workloadAffinity }: Placement,
): Binding['spec']['workloadAffinityGroups'] {
  const groupBy = (rule?: { groupByLabelKey: string }) => {
    const value = rule && metadata.namespace ? own(metadata.labels, rule.groupByLabelKey) : undefined;
    return rule && value !== undefined ? `${rule.groupByLabelKey}=${value}` : undefined;
  };
  const [affinityGroup, antiAffinityGroup] = [
    groupBy(workloadAffinity?.affinity),
    groupBy(workloadAffinity?.antiAffinity),
  ];
  return (affinityGroup ?? antiAffinityGroup) ? { affinityGroup, antiAffinityGroup } : undefined;
}

/** An Indexed Job that version 0.1.0 divided is left to end as it began. */
const wasDivided = (binding: Binding | undefined) =>
  binding !== undefined && !binding.spec.indivisible && isDivided(binding) && (binding.spec.clusters?.length ?? 0) > 1;

function requirementsFor({ requirements, scaledToZero }: Needs['demand'], binding: Binding | undefined) {
  // Scaled to zero with no requirements, it would pass for an object that has no replicas, and go to every cluster.
  if (!requirements) return scaledToZero && binding && isDivisible(binding) ? {} : undefined;
  // Version 0.1.0 left the template's namespace out. That alone is no ground for a new decision.
  const { replicaRequirements: stored, resource } = binding?.spec ?? {};
  return stored && jsonEqual({ namespace: resource?.namespace, ...stored }, requirements) ? stored : requirements;
}

const withoutLimits = (requirements: ReplicaRequirements | undefined, stored: ReplicaRequirements | undefined) =>
  requirements && {
    ...requirements,
    resourceLimits: undefined,
    quotaScopes: undefined,
    priorityClassName: stored?.priorityClassName && requirements.priorityClassName,
  };

/** Earlier versions recorded little of what quotas go by. A binding that lacks nothing else is left as it is. */
export function unlessOnlyLimitsAreNew(needs: Needs, binding: Binding): Needs {
  const demand = {
    ...needs.demand,
    requirements: withoutLimits(needs.demand.requirements, binding.spec.replicaRequirements),
  };
  const components = needs.components?.map((one, index) => ({
    ...one,
    replicaRequirements: withoutLimits(one.replicaRequirements, binding.spec.components?.[index]?.replicaRequirements),
  }));
  const isAsStored = jsonEqual(
    [requirementsFor(demand, binding), components],
    [binding.spec.replicaRequirements, binding.spec.components],
  );
  return isAsStored ? { ...needs, demand, components } : needs;
}

export function specFor(
  template: KubeObject,
  policy: Policy,
  { demand, components, priority }: Needs,
  binding: Binding | undefined,
): Omit<Binding['spec'], 'resource'> {
  const {
    placement = {},
    schedulerName,
    conflictResolution,
    preserveResourcesOnDeletion,
    propagateDeps,
    failover,
  } = policy.spec;
  return {
    ...binding?.spec,
    components,
    replicas: demand.replicas || undefined,
    replicaRequirements: requirementsFor(demand, binding),
    pendingResize: undefined,
    indivisible: (isIndexedJob(template) && !wasDivided(binding)) || undefined,
    placement,
    schedulePriority: priority === undefined ? undefined : { priority },
    workloadAffinityGroups: affinityGroupsOf(template, placement),
    schedulerName,
    conflictResolution,
    preserveResourcesOnDeletion,
    propagateDeps,
    failover,
    suspension: unlessEmpty({
      ...policy.spec.suspension,
      ...(binding?.spec.suspension?.scheduling && { scheduling: true }),
    }),
  };
}
