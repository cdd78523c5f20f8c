// From a template to the Work that carries it to one cluster.
import { describeFields, FlotillaError } from '@flotilla/base';
import { jsonEqual, objectAt, own, withValueAt } from '@flotilla/base/json';
import { withoutAccountToken } from '@flotilla/kinds/account-token';
import { type Binding, bindingIdOf, bindingKindOf, isDivisible, isSuspendedOn, shareOf } from '@flotilla/kinds/binding';
import type { OverridePolicy } from '@flotilla/kinds/override-policy';
import { checkCopySettings, copySettingsFrom } from '@flotilla/kinds/placement';
import {
  AWAIT_EXIT,
  BINDING_GENERATION,
  Mark,
  markAsManaged,
  SHARE_ANNOTATION,
  STOP_JOB,
  withAppliedOverrides,
  Work,
} from '@flotilla/kinds/work';
import {
  controllerReference,
  generationOf,
  type KubeObject,
  type Marks,
  type ObjectName,
  referenceTo,
  type StringMap,
  uidOf,
  withMarks,
  withMetadata,
  withoutMarks,
} from '@flotilla/kube';
import { typeOf } from '@flotilla/kube/kind';
import { conform, withObjectHeader } from '@flotilla/kube/schema';
import type { Interpreter } from '@flotilla/rules';
import { OverrideFailed } from '../overrides/apply.ts';
import type { Override } from '../overrides/index.ts';
import { asSeenFrom, PRESERVED_LABELS, preservedLabelsFor } from '../works/eviction.ts';
import { prune } from './prune.ts';

const ANY_OBJECT = withObjectHeader({});
const BINDING_UID = 'resourcebinding.karmada.io/uid';
/** On a Work under a RolloutPolicy: the id of the revision that it carries. */
export const REVISION = 'flotilla.dev/revision';

/** What a manifest is made from: the template and the overrides as they are now, or a revision of both. */
export interface RenderSource {
  readonly template: KubeObject;
  readonly overrides?: readonly OverridePolicy[];
  readonly revision?: string;
  /** The revision has run before, and is being gone back to or moved. */
  readonly isRepeat?: boolean;
}

/** Where a Work goes: the one that is there already, or a name and an id for a new one. */
export interface WorkTarget {
  readonly cluster: string;
  readonly override: Override;
  /** As JSON, it differs whenever `override` may. */
  readonly overrideInputs: unknown;
  readonly name: ObjectName;
  readonly id: string;
  readonly storedWork?: Work;
}

/** The marks go on a Work and on its manifest, and the settings on the manifest alone. */
type OwnerMarks = Marks & { readonly settings?: StringMap };

/** How the executor is to treat the binding's Work on a cluster. */
export const handlingOn = (binding: Binding, cluster: string): Work['spec'] => ({
  suspendDispatching: isSuspendedOn(binding, cluster) || undefined,
  preserveResourcesOnDeletion: binding.spec.preserveResourcesOnDeletion,
});

/** Overrides and scripts are users' own, and may have made anything of the template. */
function checkStillTheSame(template: KubeObject, manifest: KubeObject, details: { final: boolean }): void {
  const headerOf = ({ apiVersion, kind, metadata }: KubeObject) => [apiVersion, kind, metadata];
  if (jsonEqual(headerOf(manifest), headerOf(template))) return;
  const { mistyped } = conform(manifest, ANY_OBJECT);
  if (mistyped.length > 0) throw new FlotillaError('Invalid', describeFields(mistyped), details);
  if (!objectAt(manifest, 'metadata') || !jsonEqual(referenceTo(manifest), referenceTo(template))) {
    throw new FlotillaError('Invalid', "an object's name, namespace, kind and apiVersion may not be changed", details);
  }
}

/** A fault that the template itself does not have comes from the revision, and can pass with a webhook's next answer. */
function overrideRevised({ override }: WorkTarget, template: KubeObject, revised: KubeObject) {
  try {
    return override(revised);
  } catch (error) {
    if (!(error instanceof OverrideFailed)) throw error;
    override(template);
    throw new OverrideFailed(error.policy, error.cause, false);
  }
}

function render(
  template: KubeObject,
  revised: KubeObject,
  target: WorkTarget,
  ownerOf: (manifest: KubeObject) => OwnerMarks,
  spec: Work['spec'],
): Work {
  const { name, id, storedWork } = target;
  // A webhook may answer otherwise next time.
  checkStillTheSame(template, revised, { final: false });
  const overridden = overrideRevised(target, template, withoutAccountToken(revised));
  checkStillTheSame(template, overridden.manifest, { final: true });
  const badSettings = [...checkCopySettings(overridden.manifest.metadata)];
  if (badSettings.length > 0) throw new FlotillaError('Invalid', describeFields(badSettings), { final: true });

  const owner = ownerOf(overridden.manifest);
  const marks = { annotations: owner.annotations, labels: { ...owner.labels, [Mark.workId]: id } };
  const generation = generationOf(template);
  const origin = {
    [Mark.templateUid]: uidOf(template),
    ...(generation > 0 && { [Mark.templateGeneration]: String(generation) }),
  };
  const manifest = markAsManaged(
    withMarks(withMarks(prune(overridden.manifest), marks), { annotations: { ...owner.settings, ...origin } }),
    name,
  );
  const work = {
    ...typeOf(Work),
    metadata: name,
    ...storedWork,
    spec: { ...spec, workload: { manifests: [manifest] } },
  };
  return withMarks(withAppliedOverrides(work, overridden), marks);
}

function marksOf(binding: Binding, manifest: KubeObject): OwnerMarks {
  const { marks } = bindingKindOf(binding.metadata);
  const { name, namespace } = binding.metadata;
  const asked = own(manifest.metadata.annotations, Mark.conflictResolution);
  const byBinding = binding.spec.conflictResolution === 'Overwrite' ? 'overwrite' : 'abort';
  return {
    labels: { [marks.id]: bindingIdOf(binding) },
    annotations: {
      [marks.name]: name,
      ...(namespace && { [marks.namespace]: namespace }),
      [Mark.conflictResolution]: asked === 'overwrite' || asked === 'abort' ? asked : byBinding,
    },
    settings: copySettingsFrom(binding, manifest),
  };
}

/** Nothing for a cluster that only other workloads send it to, where it goes whole. */
export function shareOn(cluster: string, binding: Binding): number | undefined {
  const assigned = asSeenFrom(cluster, binding).spec.clusters?.find(({ name }) => name === cluster);
  return assigned && shareOf(binding, assigned);
}

/** `part` is for a manifest that has only some of its cluster's share of a Job. */
export async function renderForBinding(
  interpreter: Interpreter,
  binding: Binding,
  { template, revision }: RenderSource,
  target: WorkTarget,
  part: { readonly replicas?: number; readonly completions?: number } = {},
): Promise<Work> {
  const { cluster } = target;
  const share = shareOn(cluster, binding);
  const { replicas = share ?? 0, completions } = part;
  const scaled =
    share !== undefined && isDivisible(binding) ? await interpreter.ReviseReplica(template, replicas) : template;
  const revised = completions === undefined ? scaled : withValueAt(scaled, ['spec', 'completions'], completions);
  const labels = preservedLabelsFor(cluster, binding, target.storedWork);
  const work = render(
    template,
    labels ? withMarks(revised, { labels }) : revised,
    target,
    (manifest) => marksOf(binding, manifest),
    handlingOn(binding, cluster),
  );
  return withMarks(withoutMarks(work, [SHARE_ANNOTATION, REVISION, AWAIT_EXIT, STOP_JOB]), {
    labels: { [BINDING_UID]: uidOf(binding) },
    annotations: {
      [BINDING_GENERATION]: String(generationOf(binding)),
      ...(share ? { [SHARE_ANNOTATION]: String(share) } : {}),
      ...(revision && { [REVISION]: revision }),
      ...(labels && { [PRESERVED_LABELS]: JSON.stringify(labels) }),
    },
  });
}

export const renderForNamespace = (namespace: KubeObject, target: WorkTarget): Work =>
  withMetadata(
    render(namespace, namespace, target, () => ({}), {}),
    { ownerReferences: [controllerReference(namespace)] },
  );

/** For an object that has no template and no binding. The labels say whose it is. */
export const renderForLabels = (object: KubeObject, target: WorkTarget, labels: StringMap): Work =>
  render(object, object, target, () => ({ labels }), {});
