import type { Environment } from '@flotilla/base';
import { own } from '@flotilla/base/json';
import { groupKindOf, type KubeObject, type ObjectName, withFinalizer, withMarks } from '@flotilla/kube';
import { column, conditionColumn, wide } from '@flotilla/kube/kind';
import type { Faults } from '@flotilla/kube/schema';
import {
  checkPlacement,
  checkSettings,
  type MarkingKind,
  marksFor,
  withPlacementDefaults,
} from '../placement/index.ts';
import { leftBehind } from './retention.ts';
import { type Binding, bindingSchema } from './schema.ts';

type BindingKind = MarkingKind<Binding>;

/** Who keeps the binding's spec: a policy, nobody since its policy let go, another workload, or a client. */
export type Origin = 'policy' | 'released' | 'dependency' | 'submitted';
const ORIGINS: readonly Origin[] = ['policy', 'released', 'dependency', 'submitted'];
const MAX_CLOCK_SKEW_MS = 5 * 60_000;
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
  if (trigger !== stored?.spec.rescheduleTriggeredAt && Date.parse(trigger) > clock.now() + MAX_CLOCK_SKEW_MS) {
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
    schema: bindingSchema,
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
