// The order in which objects are sent.
import { compareText, listAt, numberAt, valueAt } from '@flotilla/base/json';
import { SERVED_KINDS } from '@flotilla/kinds';
import type { KubeObject } from '@flotilla/kube';
import { isPropagationPolicy } from '../../client/policies.ts';

/** What other objects need, or are changed by, goes first. Otherwise a first copy could go out wrong. */
const turnOf = (object: KubeObject) =>
  SERVED_KINDS.find(({ kind }) => kind === object.kind)?.applyOrder ?? Number.MAX_SAFE_INTEGER;

// These objects have not been checked yet, so any field may be anything.
const priorityOf = (policy: KubeObject) => numberAt(policy, 'spec', 'priority') ?? 0;
const particularityOf = (policy: KubeObject) =>
  listAt(policy, 'spec', 'resourceSelectors').reduce<number>(
    (best, selector) => Math.max(best, valueAt(selector, 'name') ? 3 : valueAt(selector, 'labelSelector') ? 2 : 1),
    0,
  );

/** The first policy to arrive keeps a template, so they arrive in the order in which they would win it. */
const byClaim = (a: KubeObject, b: KubeObject) =>
  priorityOf(b) - priorityOf(a) ||
  particularityOf(b) - particularityOf(a) ||
  compareText(a.metadata.name, b.metadata.name);

/** Where nothing depends on it, the order is that of the files. */
export function inSendingOrder<T extends { readonly object: KubeObject }>(manifests: readonly T[]): T[] {
  // A policy that is given twice is ranked by its last form, so that the last is also sent last.
  const idOf = ({ kind, metadata }: KubeObject) => `${kind}/${metadata.namespace ?? ''}/${metadata.name}`;
  const last = new Map(manifests.map(({ object }) => [idOf(object), object]));
  const finalFormOf = (object: KubeObject) => last.get(idOf(object)) ?? object;
  return manifests.toSorted(
    ({ object: a }, { object: b }) =>
      turnOf(a) - turnOf(b) ||
      (isPropagationPolicy(a) && isPropagationPolicy(b) ? byClaim(finalFormOf(a), finalFormOf(b)) : 0),
  );
}
