// The order in which objects are sent. A template stays with the first policy that claims it, and is delivered at once, so
// whatever decides where and how it goes must be there before it.
import { compareText, listAt, numberAt, valueAt } from '@flotilla/base/json';
import { SERVED_KINDS } from '@flotilla/kinds';
import { groupKindOf, type KubeObject } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';
import { isPolicy, isPropagationPolicy } from '../../client/policies.ts';

/** Where the objects are going. */
export interface Target {
  /** For the objects that name none. */
  readonly defaultNamespace: string;
  /** Those that the files create. */
  readonly newNamespaces: ReadonlySet<string>;
}

const KINDS = new Map<string, Kind>(SERVED_KINDS.map((kind) => [groupKindOf(kind), kind]));
const kindOf = (object: KubeObject) => KINDS.get(groupKindOf(object));

const Phase = {
  /** The kinds that have an `applyOrder`. */
  configuration: 0,
  /** Those among them that must wait for the cluster-wide policies. */
  deferred: 1,
  rest: 2,
};

// These objects have not been checked yet, so any field may be anything.
const priorityOf = (policy: KubeObject) => numberAt(policy, 'spec', 'priority') ?? 0;
const specificityOf = (policy: KubeObject) =>
  listAt(policy, 'spec', 'resourceSelectors').reduce<number>(
    (best, selector) => Math.max(best, valueAt(selector, 'name') ? 3 : valueAt(selector, 'labelSelector') ? 2 : 1),
    0,
  );

/** Policies arrive in the order in which they would win a template that is already there. */
const byPrecedence = (a: KubeObject, b: KubeObject) =>
  priorityOf(b) - priorityOf(a) || specificityOf(b) - specificityOf(a) || compareText(a.metadata.name, b.metadata.name);

/** Where nothing depends on it, the order is that of the files. */
export function inApplyOrder<T extends { readonly object: KubeObject }>(
  manifests: readonly T[],
  { defaultNamespace, newNamespaces }: Target,
): T[] {
  const namespaceOf = (object: KubeObject) =>
    kindOf(object)?.namespaced ? (object.metadata.namespace ?? defaultNamespace) : '';
  const hasClusterWidePolicy = manifests.some(({ object }) => isPolicy(object) && !kindOf(object)?.namespaced);

  // Namespaces, CRDs and PriorityClasses are needed early, but are also templates, which only cluster-wide policies
  // select. What is in a new namespace waits with it, and loses nothing: there is no template there to be claimed yet.
  function phaseOf(object: KubeObject): number {
    const { applyOrder, isTemplate = false } = kindOf(object) ?? {};
    if (applyOrder === undefined) return Phase.rest;
    const isDeferred = hasClusterWidePolicy && (isTemplate || newNamespaces.has(namespaceOf(object)));
    return isDeferred ? Phase.deferred : Phase.configuration;
  }
  const applyOrderOf = (object: KubeObject) => kindOf(object)?.applyOrder ?? 0;

  // A policy that is given twice is ranked by its last form, so that the last is also sent last.
  const idOf = (object: KubeObject) => `${groupKindOf(object)}/${namespaceOf(object)}/${object.metadata.name}`;
  const lastForms = new Map(manifests.map(({ object }) => [idOf(object), object]));
  const lastFormOf = (object: KubeObject) => lastForms.get(idOf(object)) ?? object;

  return manifests.toSorted(
    ({ object: a }, { object: b }) =>
      phaseOf(a) - phaseOf(b) ||
      applyOrderOf(a) - applyOrderOf(b) ||
      (isPropagationPolicy(a) && isPropagationPolicy(b) ? byPrecedence(lastFormOf(a), lastFormOf(b)) : 0),
  );
}
