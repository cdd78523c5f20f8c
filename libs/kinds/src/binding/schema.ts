import { conditionsSchema, requirementSchema, type Resource } from '@flotilla/kube';
import {
  count,
  defaulting,
  described,
  flag,
  freeForm,
  int32,
  int64,
  list,
  mapOf,
  oneOf,
  quantity,
  struct,
  text,
  time,
  withObjectHeader,
} from '@flotilla/kube/schema';
import type { Static } from '@sinclair/typebox';
import { deliveryFields, suspensionFields, tolerationSchema } from '../placement/index.ts';
import { displacementSchema, evictionTaskSchema, targetClusterSchema } from './eviction.ts';
import { jobProgressSchema } from './job.ts';
import { quotaLimitsSchema } from './quota-limit.ts';
import { rolloutStatusSchema } from './rollout.ts';
import { waitsSchema } from './waiting.ts';

const nodeSelectorTerm = struct(
  {},
  {
    matchExpressions: described("Tests of a node's labels that must all pass.", list(requirementSchema)),
    matchFields: described("Tests of a node's fields that must all pass.", list(requirementSchema)),
  },
);
export const requirementsSchema = struct(
  {},
  {
    resourceRequest: described('How much of each resource one replica requests.', mapOf(quantity)),
    resourceLimits: described("One replica's limits, which only quotas count.", mapOf(quantity)),
    nodeClaim: described(
      'Which nodes a replica can run on.',
      struct(
        {},
        {
          nodeSelector: described('Labels that the node must have.', mapOf(text)),
          tolerations: described('The taints of nodes that a replica tolerates.', list(tolerationSchema)),
          hardNodeAffinity: described(
            "The pod's required node affinity.",
            struct({ nodeSelectorTerms: described('A node must match one of these.', list(nodeSelectorTerm)) }, {}),
          ),
        },
      ),
    ),
    namespace: described('The namespace that the replicas run in.', text),
    priorityClassName: described('The PriorityClass of the pods.', text),
    quotaScopes: described(
      'The scopes of ResourceQuotas that the pods are in, where the other fields do not show that.',
      list(oneOf('Terminating', 'CrossNamespacePodAffinity')),
    ),
  },
);

export const componentsSchema = list(
  struct(
    { name: described('The name of the component.', text) },
    {
      replicas: described('How many replicas of it make one set.', count),
      replicaRequirements: described('What one replica needs.', requirementsSchema),
    },
  ),
);

const spec = struct(
  {
    resource: described(
      'The template that is placed.',
      struct(
        {
          apiVersion: described('Its group and version.', text),
          kind: described('Its kind.', text),
          name: described('Its name.', text),
        },
        {
          namespace: described("Its namespace, which is also the binding's.", text),
          uid: described('Its uid.', text),
          resourceVersion: described('The version of it that the binding was made from.', text),
        },
      ),
    ),
  },
  {
    ...deliveryFields,
    replicas: described('How many replicas the template asks for.', count),
    replicaRequirements: described('What one replica needs.', requirementsSchema),
    indivisible: described(
      "Its replicas go to one cluster even if the placement divides, as an Indexed Job's must.",
      flag,
    ),
    components: described(
      'The parts of a workload that has several sorts of pod. It goes whole to each of its clusters.',
      componentsSchema,
    ),
    pendingResize: described(
      'Under a FederatedResourceQuota: what an edit asks for. The copies stay as they are until the scheduler admits it.',
      struct(
        {},
        {
          replicas: described('How many replicas it asks for.', count),
          replicaRequirements: described('What one replica would need.', requirementsSchema),
          components: described('The parts that it would have.', componentsSchema),
        },
      ),
    ),
    clusters: described(
      'The clusters that the scheduler has chosen, and the share of each.',
      list(targetClusterSchema),
    ),
    gracefulEvictionTasks: described('The copies that are on their way out.', list(evictionTaskSchema)),
    requiredBy: described(
      'The bindings of the workloads that depend on this object. It goes wherever they do.',
      list(
        struct(
          { name: described("The name of the workload's binding.", text) },
          {
            namespace: described('The namespace of that binding.', text),
            clusters: described('The clusters on which the workload needs it.', list(targetClusterSchema)),
          },
        ),
      ),
    ),
    rescheduleTriggeredAt: described('Set this to the current time to have the workload placed afresh.', time),
    schedulerName: described(
      "The scheduler that places it. Flotilla's is default-scheduler, and leaves other bindings alone.",
      text,
    ),
    schedulePriority: described(
      "Its place in the scheduler's queue.",
      struct(
        {},
        {
          priority: described(
            'A higher one is decided first. It takes no room from what is already placed.',
            defaulting(int32, 0),
          ),
        },
      ),
    ),
    suspension: described(
      'What is paused.',
      struct({}, { ...suspensionFields, scheduling: described('The scheduler leaves the binding alone.', flag) }),
    ),
    workloadAffinityGroups: described(
      'The groups that placement.workloadAffinity puts the template in.',
      struct(
        {},
        {
          affinityGroup: described('It is placed with the other bindings of this group.', text),
          antiAffinityGroup: described('It is kept apart from the other bindings of this group.', text),
        },
      ),
    ),
  },
);

export const healthSchema = oneOf('Healthy', 'Unhealthy', 'Unknown');

const clusterReport = struct(
  { clusterName: described('The cluster that reports.', text) },
  {
    applied: described('The copy is on the cluster.', flag),
    appliedMessage: described('Why it is not.', text),
    health: described('Whether the copy is healthy, by the rule for its kind.', healthSchema),
    status: described("What the interpreter takes from the copy's status.", freeForm),
    staleSince: described('The cluster has given no fresh status since this time.', time),
  },
);

const quotaExcess = struct(
  {
    quota: described('The name of the FederatedResourceQuota.', text),
    resource: described('The key of its spec.overall.', text),
    needed: described('How much more of that the binding needs.', text),
    used: described('How much the namespace was using when the binding was refused.', text),
    limit: described('How much the quota allows.', text),
  },
  {},
);

const status = struct(
  {},
  {
    conditions: described(
      'Scheduled, Rendered, FullyApplied and Evicting. One that is waiting has the reason.',
      conditionsSchema,
    ),
    aggregatedStatus: described('A report from each cluster.', list(clusterReport)),
    lastScheduledTime: described('When it was last placed.', time),
    schedulerObservedGeneration: described(
      'The generation that the scheduler last decided on, whatever the outcome.',
      int64,
    ),
    schedulerObservingAffinityName: described('The term of clusterAffinities that is in use.', text),
    availableReplicas: described(
      'While it is Unschedulable for lack of room: how many more replicas its clusters can take.',
      count,
    ),
    quotaExceeded: described('While a quota keeps it from being placed, or from growing: which one.', quotaExcess),
    extraCharge: described(
      'Under a quota: what its Works need beyond its shares, through overrides or the earlier revisions of a rollout.',
      mapOf(quantity),
    ),
    failedOverrides: described(
      'While Rendered is false: the keys of the override policies that could not be applied.',
      list(text),
    ),
    displacedFrom: described(
      'The clusters that it was moved off against its placement, and has not returned to.',
      list(displacementSchema),
    ),
    failures: described(
      'How often it has failed on some cluster since it was last edited. Failback waits longer for each.',
      count,
    ),
    unhealthyCopies: described(
      'Since when each copy has been failing, where that starts or ends an eviction.',
      list(
        struct(
          { cluster: described('The cluster of the copy.', text), since: described('When it became unhealthy.', time) },
          {},
        ),
      ),
    ),
    limitingQuotas: described(
      "While it lacks room: the members' ResourceQuotas that leave less than their nodes do, for five clusters at most.",
      quotaLimitsSchema,
    ),
    job: described('For a Job: which parts of it have run, and where.', jobProgressSchema),
    rollout: described('The progress of its staged rollout.', rolloutStatusSchema),
    provedRequirements: described(
      'Under a rollout: what a replica of the last completed revision needs, which is what new clusters get.',
      requirementsSchema,
    ),
    waiting: described('Why some clusters have not yet been sent a change, or a removal.', waitsSchema),
  },
);

export const bindingSchema = withObjectHeader(
  described(
    'Ties one template to the clusters that it is placed on. A policy makes it, or a client submits it.',
    struct(
      { spec: described('What is to be placed, by which rules, and where the scheduler has put it.', spec) },
      { status: described('How scheduling went, and what each cluster reports.', status) },
    ),
  ),
);

/** A ResourceBinding or, with no namespace, a ClusterResourceBinding. */
export type Binding = Resource<Static<typeof spec>, Static<typeof status>>;
export type TargetCluster = Static<typeof targetClusterSchema>;
export type ReplicaRequirements = Static<typeof requirementsSchema>;
export type Component = Static<typeof componentsSchema>[number];
export type QuotaExcess = Static<typeof quotaExcess>;
export type ClusterReport = Static<typeof clusterReport>;
