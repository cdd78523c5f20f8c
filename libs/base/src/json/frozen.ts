// What is frozen is taken to be so throughout, and may be part of many objects.
import { isList, isObject, type JsonObject, own, rebuilt } from './values.ts';

export function deepFreeze<T>(value: T): T {
  if (typeof value === 'object' && !Object.isFrozen(value)) {
    Object.values(Object.freeze(value as object)).forEach(deepFreeze);
  }
  return value;
}

const hasSameItems = (list: readonly unknown[], other: readonly unknown[] | undefined) =>
  other?.length === list.length && list.every((item, index) => item === other[index]);

/** In the same order, or an object's JSON would depend on its neighbours. */
function hasSameFields(object: JsonObject, keys: readonly string[], other: JsonObject | undefined): boolean {
  let count = 0;
  for (const key in other) if (key !== keys[count++] || object[key] !== other[key]) return false;
  return other !== undefined && count === keys.length;
}

/**
 * What writing the value as JSON and reading it back would give, frozen. A part that is frozen already is not copied. Nor
 * is one that `like` or `alsoLike`, which must be frozen, has in the same place: theirs is used.
 */
export function frozenCopy(value: unknown, like?: unknown, alsoLike?: unknown): unknown {
  // Equal strings are separate in memory.
  if (typeof value === 'string') return value === like ? like : value === alsoLike ? alsoLike : value;
  if (typeof value === 'number') return Number.isFinite(value) ? value + 0 : null;
  if (typeof value !== 'object' || Object.isFrozen(value)) return value ?? null;
  if (isList(value)) {
    const first = isList(like) ? like : undefined;
    const second = isList(alsoLike) ? alsoLike : undefined;
    const copy = value.map((item, index) => frozenCopy(item, first?.[index], second?.[index]));
    return hasSameItems(copy, first) ? first : hasSameItems(copy, second) ? second : Object.freeze(copy);
  }
  const first = isObject(like) ? like : undefined;
  const second = isObject(alsoLike) ? alsoLike : undefined;
  const copy = rebuilt(value as JsonObject, Object.keys(value as JsonObject), (field, key) =>
    frozenCopy(field, own(first, key), own(second, key)),
  );
  const keys = Object.keys(copy);
  return hasSameFields(copy, keys, first) ? first : hasSameFields(copy, keys, second) ? second : Object.freeze(copy);
}
