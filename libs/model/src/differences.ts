import { isList, isObject, jsonEqual, own } from './json.ts';

export interface Difference {
  /** Such as `spec.containers[0].image`. */
  readonly path: string;
  readonly before: unknown;
  readonly after: unknown;
}

/** The deepest places at which two values differ. */
export function differencesOf(before: unknown, after: unknown, path = ''): Difference[] {
  if (jsonEqual(before, after)) return [];
  if (isList(before) && isList(after) && before.length === after.length) {
    return before.flatMap((item, index) => differencesOf(item, after[index], `${path}[${index}]`));
  }
  if (!isObject(before) || !isObject(after)) return [{ path, before, after }];
  return [...new Set([...Object.keys(before), ...Object.keys(after)])].flatMap((key) =>
    differencesOf(own(before, key), own(after, key), path ? `${path}.${key}` : key),
  );
}
