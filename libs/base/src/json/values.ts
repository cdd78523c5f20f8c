// Users choose the keys of their objects, so `__proto__` and `constructor` are data here. Reads go through `own`, and
// objects are built by spread, computed keys or `Object.fromEntries`, and only `rebuilt` assigns to a key.

export type JsonObject = Readonly<Record<string, unknown>>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const isList = (value: unknown): value is readonly unknown[] => Array.isArray(value);

export const own = <T>(record: Readonly<Record<string, T>> | undefined, key: string): T | undefined =>
  record !== undefined && Object.hasOwn(record, key) ? record[key] : undefined;

export function valueAt(root: unknown, ...path: readonly string[]): unknown {
  let value = root;
  for (const key of path) value = isObject(value) ? own(value, key) : undefined;
  return value;
}

export function objectAt(root: unknown, ...path: readonly string[]): JsonObject | undefined {
  const value = valueAt(root, ...path);
  return isObject(value) ? value : undefined;
}

export function stringAt(root: unknown, ...path: readonly string[]): string | undefined {
  const value = valueAt(root, ...path);
  return typeof value === 'string' ? value : undefined;
}

export function numberAt(root: unknown, ...path: readonly string[]): number | undefined {
  const value = valueAt(root, ...path);
  return typeof value === 'number' ? value : undefined;
}

/** An absent list reads as empty. */
export function listAt(root: unknown, ...path: readonly string[]): readonly unknown[] {
  const value = valueAt(root, ...path);
  return isList(value) ? value : [];
}

/** A copy of `root` with `value` at `path`, and the objects on the way made as needed. */
export function withValueAt<T extends JsonObject>(root: T, path: readonly string[], value: unknown): T {
  const [key, ...rest] = path;
  if (key === undefined) return root;
  return { ...root, [key]: rest.length > 0 ? withValueAt(objectAt(root, key) ?? {}, rest, value) : value };
}

export const filterKeys = <T>(record: Readonly<Record<string, T>> | undefined = {}, keep: (key: string) => boolean) =>
  rebuilt(record, Object.keys(record).filter(keep), (value) => value) as Record<string, T>;

export const mapValues = <T, U>(record: Readonly<Record<string, T>>, change: (value: T, key: string) => U) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]));

/** Kubernetes leaves an empty list or map out. */
export const unlessEmpty = <T extends object>(collection: T | undefined): T | undefined =>
  collection && Object.keys(collection).length > 0 ? collection : undefined;

/** Equality as JSON sees it: key order does not count, and neither does a key set to `undefined`. */
export function jsonEqual(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (isList(a)) return isList(b) && a.length === b.length && a.every((item, index) => jsonEqual(item, b[index]));
  if (!isObject(a) || !isObject(b)) return false;
  for (const key in a) if (a[key] !== b[key] && !jsonEqual(a[key], own(b, key))) return false;
  for (const key in b) if (b[key] !== undefined && !Object.hasOwn(a, key)) return false;
  return true;
}

/** A copy with these keys, in this order, each changed. It does what `Object.fromEntries` would, several times as fast. */
export function rebuilt(
  object: JsonObject,
  keys: readonly string[],
  change: (value: unknown, key: string) => unknown,
): JsonObject {
  let copy: Record<string, unknown> = {};
  for (const key of keys) {
    const value = object[key];
    if (value === undefined) continue;
    if (key === '__proto__') copy = { ...copy, [key]: change(value, key) };
    else copy[key] = change(value, key);
  }
  return copy;
}

/** Orders by code unit, whatever the locale. */
export const compareText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);
