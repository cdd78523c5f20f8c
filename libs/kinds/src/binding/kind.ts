import type { Environment } from '@flotilla/base';
import { own } from '@flotilla/base/json';
import {
  conditionsSchema,
  groupKindOf,
  type KubeObject,
  type ObjectName,
  requirementSchema,
  type Resource,
  withFinalizer,
  withMarks,
} from '@flotilla/kube';
import { column, conditionColumn, wide } from '@flotilla/kube/kind';
import { type Faults, withObjectHeader } from '@flotilla/kube/schema';
import type { Static } from '@sinclair/typebox';
import * as s from '../../../kube/src/schema/builders.ts';
import {
  checkPlacement,
  checkSettings,
  deliveryFields,
  type MarkingKind,
  marksFor,
  suspensionFields,
  tolerationSchema,
  withPlacementDefaults,
} from '../placement/index.ts';
import { displacementSchema, evictionTaskSchema, targetClusterSchema } from './eviction.ts';
import { jobProgressSchema } from './job.ts';
import { quotaLimitsSchema } from './quota-limit.ts';
import { leftBehind } from './retention.ts';
import { rolloutStatusSchema } from './rollout.ts';
import { waitsSchema } from './waiting.ts';

const { count, described, flag, list, mapOf, struct, text, time } = s;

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
    resourceRequest: described('How much of each resource one replica requests.', mapOf(s.quantity)),
    resourceLimits: described("One replica's limits, which only quotas count.", mapOf(s.quantity)),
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
      list(s.oneOf('Terminating', 'CrossNamespacePodAffinity')),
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
            s.defaulting(s.int32, 0),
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

export const healthSchema = s.oneOf('Healthy', 'Unhealthy', 'Unknown');

const clusterReport = struct(
  { clusterName: described('The cluster that reports.', text) },
  {
    applied: described('The copy is on the cluster.', flag),
    appliedMessage: described('Why it is not.', text),
    health: described('Whether the copy is healthy, by the rule for its kind.', healthSchema),
    status: described("What the interpreter takes from the copy's status.", s.freeForm),
    staleSince: described('The cluster has given no fresh status since this time.', s.time),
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
      s.int64,
    ),
    schedulerObservingAffinityName: described('The term of clusterAffinities that is in use.', text),
    availableReplicas: described(
      'While it is Unschedulable for lack of room: how many more replicas its clusters can take.',
      count,
    ),
    quotaExceeded: described('While a quota keeps it from being placed, or from growing: which one.', quotaExcess),
    extraCharge: described(
      'Under a quota: what its Works need beyond its shares, through overrides or the earlier revisions of a rollout.',
      mapOf(s.quantity),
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

/** A ResourceBinding or, with no namespace, a ClusterResourceBinding. */
export type Binding = Resource<Static<typeof spec>, Static<typeof status>>;
export type TargetCluster = Static<typeof targetClusterSchema>;
export type ReplicaRequirements = Static<typeof requirementsSchema>;
export type Component = Static<typeof componentsSchema>[number];
export type QuotaExcess = Static<typeof quotaExcess>;
export type ClusterReport = Static<typeof clusterReport>;

type BindingKind = MarkingKind<Binding>;

/** Who keeps the binding's spec: a policy, nobody since its policy let go, another workload, or a client. */
export type Origin = 'policy' | 'released' | 'dependency' | 'submitted';
const ORIGINS: readonly Origin[] = ['policy', 'released', 'dependency', 'submitted'];
const ALLOWED_CLOCK_SKEW_MS = 5 * 60_000;
const ORIGIN = 'flotilla.dev/origin';

export const originOf = ({ metadata }: Binding): Origin =>
  ORIGINS.find((origin) => origin === own(metadata.annotations, ORIGIN)) ?? 'submitted';

export const withOrigin = (binding: Binding, origin: Origin): Binding =>
  withMarks(binding, { annotations: { [ORIGIN]: origin } });

export const withoutProposal = (binding: Binding): Binding =>
  binding.spec.pendingResize ? { ...binding, spec: { ...binding.spec, pendingResize: undefined } } : binding;

function withBindingDefaults(binding: Binding): Binding {
  const { resource, placement } = binding.spec;
  const spec = {
    ...binding.spec,
    resource: resource.namespace ? resource : { ...resource, namespace: binding.metadata.namespace },
    placement: placement && withPlacementDefaults(placement),
  };
  return { ...binding, spec };
}

function* checkBinding({ metadata, spec }: Binding, stored: Binding | undefined, { clock }: Environment): Faults {
  // The next decision's time is set past the trigger, and one far ahead would hide every trigger until then.
  const { rescheduleTriggeredAt: trigger = '' } = spec;
  if (trigger !== stored?.spec.rescheduleTriggeredAt && Date.parse(trigger) > clock.now() + ALLOWED_CLOCK_SKEW_MS) {
    yield { field: 'spec.rescheduleTriggeredAt', message: 'must not be in the future' };
  }
  for (const key of ['apiVersion', 'kind', 'name'] as const) {
    if (!spec.resource[key]) yield { field: `spec.resource.${key}`, message: 'is required' };
  }
  if (metadata.namespace && spec.resource.namespace !== metadata.namespace) {
    yield { field: 'spec.resource.namespace', message: 'must be the namespace of the binding' };
  }
  const names = spec.clusters?.map(({ name }) => name) ?? [];
  if (new Set(names).size < names.length) yield { field: 'spec.clusters', message: 'names a cluster twice' };
  yield* checkPlacement('spec.placement', spec.placement);
  yield* checkSettings(metadata);
}

function bindingKind(names: Pick<BindingKind, 'kind' | 'shortNames' | 'namespaced' | 'finalizer'>): BindingKind {
  const marks = marksFor(names.kind);
  return {
    ...names,
    marks,
    apiVersion: 'work.karmada.io/v1alpha2',
    plural: `${names.kind.toLowerCase()}s`,
    categories: ['karmada-io'],
    schema: withObjectHeader(
      described(
        'Ties one template to the clusters that it is placed on. A policy makes it, or a client submits it.',
        struct(
          { spec: described('What is to be placed, by which rules, and where the scheduler has put it.', spec) },
          { status: described('How scheduling went, and what each cluster reports.', status) },
        ),
      ),
    ),
    hasStatus: true,
    affectsPlans: true,
    access: names.namespaced ? { read: 'view', write: 'edit' } : { read: 'console' },
    columns: [
      conditionColumn('Scheduled'),
      conditionColumn('FullyApplied'),
      wide(column('Evicting', 'status.conditions[?(@.type=="Evicting")].reason')),
      wide(column('Rollout', 'status.rollout.phase')),
    ],
    onCreate: (binding) => withFinalizer(withOrigin(binding, originOf(binding)), names.finalizer),
    onWrite: (binding, { newUid }) =>
      withBindingDefaults(bindingIdOf(binding) ? binding : withMarks(binding, { labels: { [marks.id]: newUid() } })),
    onOwnersGone: (binding) => leftBehind(withoutProposal(binding)),
    validate: checkBinding,
  };
}

export const ResourceBinding = bindingKind({
  kind: 'ResourceBinding',
  shortNames: ['rb'],
  namespaced: true,
  finalizer: 'karmada.io/binding-controller',
});

export const ClusterResourceBinding = bindingKind({
  kind: 'ClusterResourceBinding',
  shortNames: ['crb'],
  namespaced: false,
  finalizer: 'karmada.io/cluster-resource-binding-controller',
});

export const BINDING_KINDS = [ResourceBinding, ClusterResourceBinding];

export const bindingKindOf = ({ namespace }: ObjectName): BindingKind =>
  namespace ? ResourceBinding : ClusterResourceBinding;

export const bindingIdOf = ({ metadata }: Binding): string =>
  own(metadata.labels, bindingKindOf(metadata).marks.id) ?? '';

export const kindBoundBy = (binding: Binding | undefined): string =>
  binding ? groupKindOf(binding.spec.resource) : '';

/** The binding, and as much of its template as an event needs, for events about both. */
export function withTemplateOf(binding: Binding): KubeObject[] {
  const { apiVersion, kind, ...metadata } = binding.spec.resource;
  const isOwn = metadata.uid && metadata.namespace === binding.metadata.namespace;
  return isOwn ? [binding, { apiVersion, kind, metadata }] : [binding];
}
