import { groupKindOf, isSystemNamespace, type KubeObject, own, withMetadata } from '@flotilla/model';

const CLAIMED_ELSEWHERE = 'resourcetemplate.karmada.io/claimed-by';

/** Whether an object of a template kind may be propagated. */
export function isTemplate(object: KubeObject): boolean {
  const { namespace = '', name, labels } = object.metadata;
  return !isSystemNamespace(groupKindOf(object) === 'Namespace.' ? name : namespace) && !own(labels, CLAIMED_ELSEWHERE);
}

/** The part of a template that is delivered. A change to the rest starts nothing. */
export const contentOf = (template: KubeObject): KubeObject =>
  withMetadata(
    { ...template, status: undefined },
    { resourceVersion: undefined, finalizers: undefined, ownerReferences: undefined, deletionTimestamp: undefined },
  );
