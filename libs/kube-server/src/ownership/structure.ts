// A value as server-side apply sees it: whole, or made of parts that can have different owners.
import { compareText, isList, isObject, own, stringifyJson, valueAt } from '@flotilla/base/json';
import { fieldSchema, resolve, type Schema } from '@flotilla/kube/schema';

export interface Part {
  /** The step of a field path that leads to it. */
  readonly step: string;
  readonly value: unknown;
  readonly schema: Schema;
  /** A field that the schema names is owned through what is in it. An item or a map's entry is owned itself. */
  readonly isDeclared: boolean;
}

/** Kubernetes fills this in before it compares keys. */
const KEY_DEFAULTS: Readonly<Record<string, unknown>> = { protocol: 'TCP' };

/** The fields that identify an item of a list: none if it is a set, and nothing if the list is owned whole. */
export function keysOf(schema: Schema): readonly string[] | undefined {
  const mergeKey = schema['x-kubernetes-patch-merge-key'];
  const byPatching = schema['x-kubernetes-patch-strategy']?.includes('merge') && (mergeKey ? 'map' : 'set');
  const type = schema['x-kubernetes-list-type'] ?? byPatching;
  if (type === 'map') return schema['x-kubernetes-list-map-keys'] ?? [mergeKey ?? ''];
  return type === 'set' ? [] : undefined;
}

export function stepTo(item: unknown, keys: readonly string[]): string {
  if (keys.length === 0) return `v:${stringifyJson(item)}`;
  const values = keys.toSorted(compareText).map((key) => [key, valueAt(item, key) ?? own(KEY_DEFAULTS, key)]);
  return `k:${stringifyJson(Object.fromEntries(values))}`;
}

/** Nothing for a value that is owned whole. */
export function partsOf(value: unknown, schema: Schema): Part[] | undefined {
  const resolved = resolve(schema);
  if (isList(value)) {
    const keys = keysOf(resolved);
    const itemSchema = keys?.length ? (resolved.items ?? {}) : { 'x-kubernetes-map-type': 'atomic' };
    return (
      keys && value.map((item) => ({ step: stepTo(item, keys), value: item, schema: itemSchema, isDeclared: false }))
    );
  }
  if (!isObject(value) || (schema['x-kubernetes-map-type'] ?? resolved['x-kubernetes-map-type']) === 'atomic') {
    return undefined;
  }
  return Object.entries(value)
    .filter(([, field]) => field !== undefined)
    .map(([key, field]) => ({
      step: `f:${key}`,
      value: field,
      schema: fieldSchema(resolved, key) ?? {},
      isDeclared: own(resolved.properties, key) !== undefined,
    }));
}

/** The value again, of the same shape, from these parts. */
export const assembled = (like: unknown, parts: readonly Part[]): unknown =>
  isList(like)
    ? parts.map(({ value }) => value)
    : Object.fromEntries(parts.map(({ step, value }) => [step.slice(2), value]));
