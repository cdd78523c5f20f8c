// The rights that several queries go by.
import { actionOn, type ResourceAction } from '@flotilla/auth';
import { stringAt } from '@flotilla/base/json';
import { bindingKindOf } from '@flotilla/kinds/binding';
import { rolloutKindOf } from '@flotilla/kinds/rollout-policy';
import type { ObjectName, ObjectReference } from '@flotilla/kube';
import type { QueryContext } from './context.ts';

/** Never for a kind that is no longer served. */
export function mayGet(object: ObjectReference, { allObjects, allows }: QueryContext): boolean {
  const kind = allObjects.kindOf(object);
  return kind !== undefined && allows(actionOn('get', kind, object));
}

/** The right to list the bindings of this name's namespace, or the cluster-scoped ones if it has none. */
export const listingBindingsOf = (name: ObjectName): ResourceAction =>
  actionOn('list', bindingKindOf(name), { namespace: name.namespace });

/** To read the `release` or the `binding` that a query names. The query has not been checked yet. */
export function needsOfRollout(query: unknown): ResourceAction[] {
  const [namespace, release, binding] = ['namespace', 'release', 'binding'].map((key) => stringAt(query, key));
  const name = { namespace, name: release ?? binding ?? '' };
  return [actionOn('get', release === undefined ? bindingKindOf(name) : rolloutKindOf(name), name)];
}
