// What an update leaves as it was is not held to a schema that has since become stricter.
import type { FieldError } from '@flotilla/base';
import { isList, isObject, type JsonObject, jsonEqual, valueAt } from '@flotilla/base/json';
import { conform, fieldSchema, resolve, type Schema } from '@flotilla/kube/schema';
import { keysOf, stepTo } from '../ownership/structure.ts';

interface Child {
  readonly value: unknown;
  readonly before: unknown;
  readonly schema: Schema;
  readonly field: string;
}

/** Each with what it was before. A list's item has a past only if the list has keys. */
export function childrenOf(value: unknown, before: unknown, parent: Schema, field: string): Child[] {
  const { items } = resolve(parent);
  if (isList(value) && items) {
    const keys = keysOf(resolve(parent)) ?? [];
    const earlier = new Map(keys.length > 0 && isList(before) ? before.map((item) => [stepTo(item, keys), item]) : []);
    return value.map((item, index) => ({
      value: item,
      before: earlier.size > 0 ? earlier.get(stepTo(item, keys)) : undefined,
      schema: items,
      field: `${field}[${index}]`,
    }));
  }
  return (isObject(value) ? Object.entries(value) : []).flatMap(([key, child]) => {
    const schema = fieldSchema(parent, key);
    return schema ? { value: child, before: valueAt(before, key), schema, field: field ? `${field}.${key}` : key } : [];
  });
}

function* unchangedFields({ value, before, schema, field }: Child): Iterable<string> {
  if (before === undefined) return;
  if (jsonEqual(value, before)) yield field;
  else for (const child of childrenOf(value, before, schema, field)) yield* unchangedFields(child);
}

/** A fault at a longer path always counts, since a key of dots has as many fields around it as it has characters. */
const MAX_RATCHETED_PATH_LENGTH = 1024;

/** `a`, `a.b` and `a.b[0]` for the last of them. */
const fieldsAround = (field: string) =>
  field.length > MAX_RATCHETED_PATH_LENGTH
    ? []
    : [...field.matchAll(/[.[]|$/g)].map(({ index }) => field.slice(0, index));

/** The faults that are in what has changed. */
export function ratcheted(faults: FieldError[], value: JsonObject, stored: JsonObject | undefined, schema: Schema) {
  if (!stored || faults.length === 0) return faults;
  const unchanged = new Set(unchangedFields({ value, before: conform(stored, schema).value, schema, field: '' }));
  return unchanged.has('') ? [] : faults.filter(({ field }) => !fieldsAround(field).some((one) => unchanged.has(one)));
}
