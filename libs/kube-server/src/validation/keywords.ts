// The keywords of a CRD's schema that constrain values, beyond the structure that `conform` checks.
import { isIP } from 'node:net';
import type { FieldError } from '@flotilla/base';
import { isList, isObject, jsonEqual, listAt, numberAt, stringAt, valueAt } from '@flotilla/base/json';
import { conform, type Schema } from '@flotilla/kube/schema';
import { RE2JS } from 're2js';
import { keysOf, stepTo } from '../ownership/structure.ts';
import { isDate, isUuid } from './cel/formats.ts';
import { checkRules } from './cel/rules.ts';
import { compiledOnce } from './compiled-once.ts';
import { childrenOf } from './ratchet.ts';

/** Go's syntax, and no backtracking, so that no value can make a pattern slow. */
const patternOf = compiledOnce((pattern) => RE2JS.compile(pattern));

const FORMATS = new Map<unknown, (text: string) => boolean>([
  ['ipv4', (text) => isIP(text) === 4],
  ['ipv6', (text) => isIP(text) === 6],
  ['date', isDate],
  ['uuid', isUuid],
]);

function* sizeFaults(size: number, schema: Schema, what: 'Length' | 'Items' | 'Properties'): Iterable<string> {
  const [least = 0, most = Infinity] = [numberAt(schema, `min${what}`), numberAt(schema, `max${what}`)];
  const unit = what === 'Length' ? 'characters' : what.toLowerCase();
  if (size < least) yield `must have at least ${least} ${unit}`;
  if (size > most) yield `must have at most ${most} ${unit}`;
}

function* ownFaults(value: unknown, schema: Schema): Iterable<string> {
  if (typeof value === 'string') {
    const pattern = stringAt(schema, 'pattern');
    yield* sizeFaults(Array.from(value).length, schema, 'Length');
    if (pattern && patternOf(schema, pattern)?.matcher(value).find() === false) yield `must match '${pattern}'`;
    if (FORMATS.get(schema.format)?.(value) === false) yield `must be of format ${schema.format ?? ''}`;
  } else if (typeof value === 'number') {
    const step = numberAt(schema, 'multipleOf');
    if (valueAt(schema, 'exclusiveMinimum') && value === schema.minimum) yield `must be greater than ${value}`;
    if (valueAt(schema, 'exclusiveMaximum') && value === schema.maximum) yield `must be less than ${value}`;
    if (step && Math.abs(value / step - Math.round(value / step)) > 1e-9) yield `must be a multiple of ${step}`;
  } else if (isList(value)) {
    const keys = keysOf(schema);
    yield* sizeFaults(value.length, schema, 'Items');
    if (keys && new Set(value.map((item) => stepTo(item, keys))).size < value.length) {
      yield `has two items with the same ${keys.join(' and ') || 'value'}`;
    }
  } else if (isObject(value)) yield* sizeFaults(Object.keys(value).length, schema, 'Properties');
}

function satisfies(value: unknown, schema: Schema): boolean {
  const { mistyped, invalid } = conform({ value }, { properties: { value: schema } });
  return mistyped.length + invalid.length === 0 && [...checkValues(value, undefined, schema, '')].length === 0;
}

function* choiceFaults(value: unknown, schema: Schema): Iterable<string> {
  const met = (keyword: string) =>
    listAt(schema, keyword)
      .filter(isObject)
      .map((one) => satisfies(value, one));
  const [all, any, one] = [met('allOf'), met('anyOf'), met('oneOf')];
  if (all.includes(false)) yield 'must satisfy every schema in allOf';
  if (any.length > 0 && !any.includes(true)) yield 'must satisfy at least one schema in anyOf';
  if (one.length > 0 && one.filter(Boolean).length !== 1) yield 'must satisfy exactly one schema in oneOf';
  const forbidden = valueAt(schema, 'not');
  if (isObject(forbidden) && satisfies(value, forbidden)) yield 'must not satisfy the schema in not';
}

export interface ValueFault extends FieldError {
  /** The value that was judged. */
  readonly basis: unknown;
}

/** As in Kubernetes, a value that an update leaves as it was is held only to the rules about change. */
export function* checkValues(value: unknown, before: unknown, schema: Schema, field: string): Iterable<ValueFault> {
  if (value === null || value === undefined) return;
  const isUnchanged = jsonEqual(value, before);
  const fault = (message: string, path = '') => ({
    field: (field + path).replace(/^\./, '') || '<root>',
    message,
    basis: value,
  });
  if (!isUnchanged) yield* [...ownFaults(value, schema), ...choiceFaults(value, schema)].map((one) => fault(one));
  for (const { message, path } of checkRules(value, before, schema, isUnchanged)) yield fault(message, path);
  for (const child of childrenOf(value, before, schema, field)) {
    // An item with no counterpart has no rules about change, and is as unchanged as its list.
    if (!isUnchanged || child.before !== undefined) {
      yield* checkValues(child.value, child.before, child.schema, child.field);
    }
  }
}
