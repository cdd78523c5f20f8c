import type { FieldError } from '@flotilla/base';
import { isList, isObject, jsonEqual, type JsonObject, own, stringifyJson } from '@flotilla/base/json';
import { isQuantity } from '../resources/quantity.ts';
import { fieldSchema, isBuiltInSchema, resolve, type Schema, withObjectHeader } from './schema.ts';

interface Findings {
  /** Values of the wrong JSON type. */
  readonly mistyped: FieldError[];
  /** Values of the right type that the schema does not allow. */
  readonly invalid: FieldError[];
  /** Those of them that a typed client could not even read: a number that is too large, or a time that is none. */
  readonly unreadable: FieldError[];
  /** The paths of the fields that were dropped. */
  readonly unknown: string[];
}

const RFC_3339 = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/;

function isBase64(text: string): boolean {
  const digits = text.replace(/[\r\n]/g, '');
  return digits.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(digits);
}

function typeOf(value: unknown): string {
  if (value === null) return 'null';
  if (isList(value)) return 'array';
  return typeof value === 'bigint' || Number.isInteger(value) ? 'integer' : typeof value;
}

function allowedTypes(schema: Schema): string[] | undefined {
  if (schema.format === 'quantity') return ['string', 'number', 'integer'];
  if (schema['x-kubernetes-int-or-string']) return ['integer', 'string'];
  if (schema.type === 'number') return ['number', 'integer'];
  return schema.type === undefined ? undefined : [schema.type];
}

function scalarFault(value: unknown, { enum: choices, format, minimum, maximum }: Schema): string | undefined {
  if (choices && !choices.some((choice) => jsonEqual(choice, value))) {
    return `unsupported value ${stringifyJson(value)}, must be one of ${choices
      .filter((choice) => choice !== '')
      .map(stringifyJson)
      .join(', ')}`;
  }
  if (format === 'quantity' && !isQuantity(String(value))) {
    return `${stringifyJson(value)} is not a quantity, such as 500m or 2Gi`;
  }
  if (typeof value === 'string' && format === 'date-time' && (!RFC_3339.test(value) || isNaN(Date.parse(value)))) {
    return `${stringifyJson(value)} is not a time, such as 2026-01-02T15:04:05Z`;
  }
  if (typeof value === 'string' && format === 'byte' && !isBase64(value)) return 'must be base64';
  if (typeof value !== 'number' && typeof value !== 'bigint') return undefined;
  if (format === 'int32' && (value < -(2 ** 31) || value >= 2 ** 31)) return 'must fit in 32 bits';
  if (minimum !== undefined && value < minimum) return `must be at least ${minimum}`;
  return maximum !== undefined && value > maximum ? `must be at most ${maximum}` : undefined;
}

const ZERO_VALUES: Readonly<Record<string, unknown>> = { string: '', integer: 0, number: 0, boolean: false };

/**
 * What a null stands for as a map's value or a list's item, if anything. Kubernetes decodes its own types into Go, where
 * that is the zero value. In a custom resource it is the default.
 */
function insteadOfNull(unresolved: Schema, isBuiltIn: boolean): unknown {
  const schema = resolve(unresolved);
  if (!isBuiltIn) return schema.nullable ? null : schema.default;
  return schema.format === 'quantity' ? '0' : own(ZERO_VALUES, schema.type ?? '');
}

function conformFields(
  object: JsonObject,
  schema: Schema,
  path: string,
  findings: Findings,
  isBuiltIn: boolean,
): JsonObject {
  const at = (key: string) => (path ? `${path}.${key}` : key);
  const keepsUnknown = schema['x-kubernetes-preserve-unknown-fields'] ?? schema.additionalProperties === true;
  const fields = new Map<string, unknown>();
  for (const [key, sent] of Object.entries(object)) {
    const child = fieldSchema(schema, key);
    const isNullEntry = sent === null && child && child === schema.additionalProperties;
    const value = isNullEntry ? insteadOfNull(child, isBuiltIn) : sent;
    if (value === undefined || (value === null && child && !child.nullable)) continue;
    if (child) fields.set(key, conformValue(value, child, at(key), findings, isBuiltIn));
    else if (keepsUnknown) fields.set(key, value);
    else findings.unknown.push(at(key));
  }
  for (const [key, child] of Object.entries(schema.properties ?? {})) {
    if (child.default === undefined || fields.has(key)) continue;
    fields.set(key, conformValue(child.default, child, at(key), findings, isBuiltIn));
  }
  for (const key of schema.required ?? []) {
    if (!fields.has(key) && (own(object, key) ?? null) === null) {
      findings.invalid.push({ field: at(key), message: 'is required' });
    }
  }
  return Object.fromEntries(fields);
}

function conformValue(
  value: unknown,
  unresolved: Schema,
  field: string,
  findings: Findings,
  isInBuiltIn: boolean,
): unknown {
  const schema = resolve(unresolved);
  const isBuiltIn = isInBuiltIn || isBuiltInSchema(schema);
  if (value === null && schema.nullable) return value;
  const allowed = allowedTypes(schema);
  if (allowed && !allowed.includes(typeOf(value))) {
    findings.mistyped.push({ field, message: `must be of type ${allowed.join(' or ')}, not ${typeOf(value)}` });
    return value;
  }
  if (isObject(value)) {
    const shape = schema['x-kubernetes-embedded-resource'] ? withObjectHeader(schema) : schema;
    return conformFields(value, shape, field, findings, isBuiltIn);
  }
  const { items } = schema;
  if (isList(value) && items) {
    return value.map((item, at) =>
      conformValue(item ?? insteadOfNull(items, isBuiltIn) ?? null, items, `${field}[${at}]`, findings, isBuiltIn),
    );
  }
  const message = scalarFault(value, schema);
  if (message) findings.invalid.push({ field, message });
  if (message && scalarFault(value, { format: schema.format })) findings.unreadable.push({ field, message });
  return value;
}

/** Checks an object against a schema. The copy that it returns has the defaults, and no nulls or unknown fields. */
export function conform(object: JsonObject, schema: Schema): Findings & { readonly value: JsonObject } {
  const findings: Findings = { mistyped: [], invalid: [], unreadable: [], unknown: [] };
  const root = resolve(schema);
  return { value: conformFields(object, root, '', findings, isBuiltInSchema(root)), ...findings };
}
