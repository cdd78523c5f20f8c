// Comparisons of a copy with itself at another time, or with its manifest.
import { differencesOf, isList, isObject, jsonEqual, own } from '@flotilla/base/json';

const keysOf = (...objects: object[]) => [...new Set(objects.flatMap((object) => Object.keys(object)))];

/** The paths at which two values differ, such as `spec.containers[0].image`. */
export const differingFields = (a: unknown, b: unknown): string[] => differencesOf(a, b).map(({ path }) => path);

/**
 * The copy as it would be had the member not changed the fields that it may. Those are the ones at which `retained`, the
 * manifest after Retain, has the copy's value in place of the manifest's.
 */
export function withoutRetained(copy: unknown, retained: unknown, desired: unknown): unknown {
  if (jsonEqual(retained, desired)) return copy;
  if (
    isList(copy) &&
    isList(retained) &&
    isList(desired) &&
    [retained, desired].every(({ length }) => length === copy.length)
  ) {
    return copy.map((item, index) => withoutRetained(item, retained[index], desired[index]));
  }
  if (!isObject(copy) || !isObject(retained) || !isObject(desired)) return jsonEqual(copy, retained) ? desired : copy;
  const fields = keysOf(copy, desired).map((key) => [
    key,
    withoutRetained(own(copy, key), own(retained, key), own(desired, key)),
  ]);
  return Object.fromEntries(fields);
}
