import { type KubeObject, type ObjectName, type StringMap, withMarks } from '@flotilla/kube';

/** The labels and annotations that a copy carries on a member. */
export const Mark = {
  managed: 'karmada.io/managed',
  controlPlane: 'flotilla.dev/control-plane',
  workId: 'work.karmada.io/permanent-id',
  workName: 'work.karmada.io/name',
  workNamespace: 'work.karmada.io/namespace',
  conflictResolution: 'work.karmada.io/conflict-resolution',
  templateUid: 'resourcetemplate.karmada.io/uid',
  templateGeneration: 'resourcetemplate.karmada.io/generation',
  managedLabels: 'resourcetemplate.karmada.io/managed-labels',
  managedAnnotations: 'resourcetemplate.karmada.io/managed-annotations',
} as const;

const keyList = (map: StringMap | undefined, ...more: string[]) =>
  [...new Set([...Object.keys(map ?? {}), ...more])].sort().join(',');

/** Marks a manifest as this Work's, and records which keys are ours so that a member's own can be told from them. */
export function markAsManaged(manifest: KubeObject, work: ObjectName): KubeObject {
  const marked = withMarks(manifest, {
    labels: { [Mark.managed]: 'true' },
    annotations: { [Mark.workName]: work.name, [Mark.workNamespace]: work.namespace ?? '' },
  });
  const { labels, annotations } = marked.metadata;
  return withMarks(marked, {
    annotations: {
      [Mark.managedLabels]: keyList(labels),
      [Mark.managedAnnotations]: keyList(annotations, Mark.managedLabels, Mark.managedAnnotations),
    },
  });
}
