// From a template to the Work that carries it to one cluster.
import {
  type Binding,
  bindingIdOf,
  bindingKindOf,
  controllerReference,
  FlotillaError,
  generationOf,
  identify,
  type Interpreter,
  isDivisible,
  type KubeObject,
  Mark,
  markAsManaged,
  type Marks,
  type ObjectName,
  own,
  SHARE_ANNOTATION,
  shareOf,
  type TargetCluster,
  typeOf,
  uidOf,
  withMarks,
  withMetadata,
  withoutMarks,
  Work,
} from '@flotilla/model';
import { prune } from './prune.ts';

const BINDING_UID = 'resourcebinding.karmada.io/uid';
/** The generation of its binding that a Work was rendered for. */
const BINDING_GENERATION = 'flotilla.dev/binding-generation';

/** Where a Work goes: the one that is there already, or a name and an id for a new one. */
export interface Slot {
  readonly name: ObjectName;
  readonly id: string;
  readonly stored?: Work;
}

export const isRenderedFor = (work: Work, binding: Binding): boolean =>
  own(work.metadata.annotations, BINDING_GENERATION) === String(generationOf(binding));

export const isSuspendedOn = ({ spec: { suspension } }: Binding, cluster: string): boolean =>
  suspension?.dispatching === true || (suspension?.dispatchingOnClusters?.clusterNames?.includes(cluster) ?? false);

/** How the executor is to treat the binding's Work on a cluster. */
export const handlingOn = (binding: Binding, cluster: string): Work['spec'] => ({
  suspendDispatching: isSuspendedOn(binding, cluster) || undefined,
  preserveResourcesOnDeletion: binding.spec.preserveResourcesOnDeletion,
});

function render(template: KubeObject, { name, id, stored }: Slot, owner: Marks, spec: Work['spec']): Work {
  const marks = { ...owner, labels: { ...owner.labels, [Mark.workId]: id } };
  const generation = generationOf(template);
  const origin = {
    [Mark.templateUid]: uidOf(template),
    ...(generation > 0 && { [Mark.templateGeneration]: String(generation) }),
  };
  const manifest = markAsManaged(withMarks(withMarks(prune(template), marks), { annotations: origin }), name);
  return withMarks(
    { ...typeOf(Work), metadata: name, ...stored, spec: { ...spec, workload: { manifests: [manifest] } } },
    marks,
  );
}

function marksOf(binding: Binding, template: KubeObject): Marks {
  const { marks } = bindingKindOf(binding.metadata);
  const { name, namespace } = binding.metadata;
  const asked = own(template.metadata.annotations, Mark.conflictResolution);
  const byBinding = binding.spec.conflictResolution === 'Overwrite' ? 'overwrite' : 'abort';
  return {
    labels: { [marks.id]: bindingIdOf(binding) },
    annotations: {
      [marks.name]: name,
      ...(namespace && { [marks.namespace]: namespace }),
      [Mark.conflictResolution]: asked === 'overwrite' || asked === 'abort' ? asked : byBinding,
    },
  };
}

export async function renderForBinding(
  interpreter: Interpreter,
  binding: Binding,
  template: KubeObject,
  target: TargetCluster,
  slot: Slot,
): Promise<Work> {
  const share = shareOf(binding, target);
  const revised = isDivisible(binding) ? await interpreter.ReviseReplica(template, share) : template;
  if (identify(revised) !== identify(template)) {
    throw new FlotillaError('Invalid', `rendering turned ${identify(template)} into ${identify(revised)}`);
  }
  const work = render(revised, slot, marksOf(binding, template), handlingOn(binding, target.name));
  return withMarks(withoutMarks(work, [SHARE_ANNOTATION]), {
    labels: { [BINDING_UID]: uidOf(binding) },
    annotations: {
      [BINDING_GENERATION]: String(generationOf(binding)),
      ...(share > 0 && { [SHARE_ANNOTATION]: String(share) }),
    },
  });
}

export const renderForNamespace = (namespace: KubeObject, slot: Slot): Work =>
  withMetadata(render(namespace, slot, {}, {}), { ownerReferences: [controllerReference(namespace)] });
