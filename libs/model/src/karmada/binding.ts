import type { Static } from '@sinclair/typebox';
import { conditionsSchema } from '../conditions.ts';
import type { Environment } from '../environment.ts';
import { own } from '../json.ts';
import { requirementSchema } from '../label-selector.ts';
import {
  generationOf,
  groupKindOf,
  type KubeObject,
  type ObjectName,
  type Resource,
  withFinalizer,
  withMarks,
} from '../object.ts';
import { rolloutStatusSchema } from '../rollouts/status.ts';
import * as s from '../schema/builders.ts';
import { withObjectHeader } from '../schema/schema.ts';
import type { Faults } from '../validation.ts';
import { DEFAULT_SCHEDULER, deliveryFields, suspensionFields } from './delivery.ts';
import { displacementSchema, type EvictionTask, evictionTaskSchema, targetClusterSchema } from './eviction.ts';
import { type MarkingKind, marksFor } from './marking-kind.ts';
import { strategyOf, tolerationSchema } from './placement.ts';
import { checkPlacement, withPlacementDefaults } from './placement-rules.ts';
import { checkSettings } from './settings.ts';

const { count, flag, list, mapOf, struct, text, time } = s;

const nodeSelectorTerm = struct(
  {},
  { matchExpressions: list(requirementSchema), matchFields: list(requirementSchema) },
);
export const requirementsSchema = struct(
  {},
  {
    resourceRequest: mapOf(s.quantity),
    nodeClaim: struct(
      {},
      {
        nodeSelector: mapOf(text),
        tolerations: list(tolerationSchema),
        hardNodeAffinity: struct({ nodeSelectorTerms: list(nodeSelectorTerm) }, {}),
      },
    ),
    namespace: text,
    priorityClassName: text,
  },
);

export const componentsSchema = list(
  struct({ name: text }, { replicas: count, replicaRequirements: requirementsSchema }),
);

const spec = struct(
  {
    resource: struct(
      { apiVersion: text, kind: text, name: text },
      { namespace: text, uid: text, resourceVersion: text },
    ),
  },
  {
    ...deliveryFields,
    replicas: count,
    replicaRequirements: requirementsSchema,
    components: componentsSchema,
    clusters: list(targetClusterSchema),
    gracefulEvictionTasks: list(evictionTaskSchema),
    requiredBy: list(struct({ name: text }, { namespace: text, clusters: list(targetClusterSchema) })),
    rescheduleTriggeredAt: time,
    schedulerName: text,
    schedulePriority: struct({}, { priority: s.defaulting(s.int32, 0) }),
    suspension: struct({}, { ...suspensionFields, scheduling: flag }),
    workloadAffinityGroups: struct({}, { affinityGroup: text, antiAffinityGroup: text }),
  },
);

export const healthSchema = s.oneOf('Healthy', 'Unhealthy', 'Unknown');

const clusterReport = struct(
  { clusterName: text },
  { applied: flag, appliedMessage: text, health: healthSchema, status: s.freeForm },
);

const status = struct(
  {},
  {
    conditions: conditionsSchema,
    aggregatedStatus: list(clusterReport),
    lastScheduledTime: time,
    schedulerObservedGeneration: s.int64,
    schedulerObservingAffinityName: text,
    displacedFrom: list(displacementSchema),
    /** How often it has failed on some cluster since it was last edited. Failback waits longer for each. */
    failures: count,
    /** Since when each copy has been failing, where that starts or ends an eviction. */
    unhealthyCopies: list(struct({ cluster: text, since: time }, {})),
    rollout: rolloutStatusSchema,
    /** Under a rollout: what a replica of the last completed revision needs, which is what new clusters get. */
    provedRequirements: requirementsSchema,
  },
);

/** A ResourceBinding or, with no namespace, a ClusterResourceBinding. */
export type Binding = Resource<Static<typeof spec>, Static<typeof status>>;
export type TargetCluster = Static<typeof targetClusterSchema>;
export type ReplicaRequirements = Static<typeof requirementsSchema>;
export type Component = Static<typeof componentsSchema>[number];
export type ClusterReport = Static<typeof clusterReport>;

type BindingKind = MarkingKind<Binding>;

/** Who keeps the binding's spec: a policy, nobody since its policy let go, another workload, or a client. */
export type Origin = 'policy' | 'released' | 'dependency' | 'submitted';
const ORIGINS: readonly Origin[] = ['policy', 'released', 'dependency', 'submitted'];
const ALLOWED_CLOCK_SKEW = 5 * 60_000;
const ORIGIN = 'flotilla.dev/origin';

/** The placement of the last decision, as JSON. */
export const APPLIED_PLACEMENT = 'policy.karmada.io/applied-placement';

export const originOf = ({ metadata }: Binding): Origin =>
  ORIGINS.find((origin) => origin === own(metadata.annotations, ORIGIN)) ?? 'submitted';

export const withOrigin = (binding: Binding, origin: Origin): Binding =>
  withMarks(binding, { annotations: { [ORIGIN]: origin } });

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
  if (trigger !== stored?.spec.rescheduleTriggeredAt && Date.parse(trigger) > clock.now() + ALLOWED_CLOCK_SKEW) {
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
    schema: withObjectHeader(struct({ spec }, { status })),
    hasStatus: true,
    onCreate: (binding) => withFinalizer(withOrigin(binding, originOf(binding)), names.finalizer),
    onWrite: (binding, { newUid }) =>
      withBindingDefaults(bindingIdOf(binding) ? binding : withMarks(binding, { labels: { [marks.id]: newUid() } })),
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

/** Whether it is a set of components, which goes whole to each of its clusters and needs room there. */
export const isComposite = ({ spec: { components = [], replicas } }: Binding): boolean =>
  components.length > (replicas ? 1 : 0);

/** Whether it has replicas to share out. */
export const isDivisible = (binding: Binding): boolean =>
  !isComposite(binding) && ((binding.spec.replicas ?? 0) > 0 || binding.spec.replicaRequirements !== undefined);

/** Whether its clusters each have a part of its replicas. */
export const isDivided = (binding: Binding): boolean =>
  isDivisible(binding) && strategyOf(binding.spec.placement ?? {}) !== 'Duplicated';

/** A cluster's share of the binding: replicas, one set of components, or nothing that takes room. */
export const shareOf = (binding: Binding, { replicas = 0 }: TargetCluster): number =>
  isComposite(binding) ? 1 : isDivisible(binding) ? replicas : 0;

/** The clusters that it is placed on, and then those on which other workloads need it. */
export function destinationsOf({ spec: { clusters = [], requiredBy = [] } }: Binding): string[] {
  return [...new Set([...clusters, ...requiredBy.flatMap((parent) => parent.clusters ?? [])].map(({ name }) => name))];
}

export const evictionFrom = ({ spec }: Binding, cluster: string): EvictionTask | undefined =>
  spec.gracefulEvictionTasks?.find(({ fromCluster }) => fromCluster === cluster);

/** The clusters that a rollout has sent a change to, and that are not healthy on it. */
export const unprovedClustersOf = ({ status }: Binding): string[] =>
  status?.rollout?.clusters?.filter(({ healthy }) => healthy === false).map(({ name }) => name) ?? [];

/** The binding, and as much of its template as an event needs, for what is told of both. */
export function withTemplateOf(binding: Binding): KubeObject[] {
  const { apiVersion, kind, ...metadata } = binding.spec.resource;
  const isOwn = metadata.uid && metadata.namespace === binding.metadata.namespace;
  return isOwn ? [binding, { apiVersion, kind, metadata }] : [binding];
}

/** Why Flotilla's scheduler leaves this binding alone, if it does. */
export function whyNotScheduled({ spec, metadata }: Binding): string | undefined {
  if (metadata.deletionTimestamp) return 'it is being deleted';
  if (!spec.placement) return 'it has no spec.placement';
  if (spec.suspension?.scheduling) return 'spec.suspension.scheduling is set';
  const { schedulerName } = spec;
  return schedulerName && schedulerName !== DEFAULT_SCHEDULER ? `spec.schedulerName is "${schedulerName}"` : undefined;
}

/** Whether `spec.clusters` may still be about to change for the spec as it now stands. */
export const awaitsDecision = (binding: Binding): boolean =>
  !whyNotScheduled(binding) && binding.status?.schedulerObservedGeneration !== generationOf(binding);
