// Exports and imports are custom objects, whose definition may be a user's, with another schema or version.
import type { Clock } from '@flotilla/base';
import type { JsonObject } from '@flotilla/base/json';
import { SERVED_KINDS } from '@flotilla/kinds';
import {
  type Condition,
  conditionOf,
  conditionsWith,
  type ConditionUpdate,
  generationOf,
  groupKindOf,
  isTerminating,
  type KubeObject,
} from '@flotilla/kube';
import { conform } from '@flotilla/kube/schema';
import { type Cache, followCatalog } from '@flotilla/runtime';
import { type Operation, put } from '@flotilla/store';

type WithConditions = KubeObject & { readonly status?: { readonly conditions?: readonly Condition[] } };

/** Plans the write of as much of a status as the object's definition has a place for. */
export function statusWriter(cache: Cache, clock: Clock) {
  const catalog = followCatalog(cache, SERVED_KINDS);
  return (object: WithConditions, fields: JsonObject, updates: readonly ConditionUpdate[]): Operation[] => {
    const stored = catalog().byGroupKind(groupKindOf(object));
    const kind = stored && catalog().versionFor(stored, object);
    // Without the subresource, a status would be an edit, and have a new generation to report each time.
    if (!kind?.hasStatus || isTerminating(object)) return [];
    const observed = updates.map((one) => ({ ...one, observedGeneration: generationOf(object) }));
    const earlier = updates.flatMap(({ type }) => conditionOf(object, type) ?? []);
    const conditions = conditionsWith({ status: { conditions: earlier } }, clock.now(), ...observed);
    const { value } = conform({ status: { ...fields, conditions } }, kind.schema);
    return [put(kind, object, { ...object, status: value.status })];
  };
}
