import type { KubeObject } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';

/** A kind that comes as a namespaced and a cluster-scoped twin, and whose objects put their names on others. */
export interface MarkingKind<T extends KubeObject> extends Kind<T> {
  readonly finalizer: string;
  /** The keys under which it does. */
  readonly marks: { readonly id: string; readonly name: string; readonly namespace: string };
}

export function marksFor(kind: string): MarkingKind<KubeObject>['marks'] {
  const prefix = `${kind.toLowerCase()}.karmada.io`;
  return { id: `${prefix}/permanent-id`, name: `${prefix}/name`, namespace: `${prefix}/namespace` };
}
