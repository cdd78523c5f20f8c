import { createHash } from 'node:crypto';
import { stringifyJson } from './json/codec.ts';
import { isList, isObject, rebuilt } from './json/values.ts';

export function fnv1a(text: string): number {
  let hash = 0x811c9dc5;
  for (const byte of Buffer.from(text)) hash = Math.imul(hash ^ byte, 0x01000193);
  return hash >>> 0;
}

function withSortedKeys(value: unknown): unknown {
  if (isList(value)) return value.map(withSortedKeys);
  return isObject(value) ? rebuilt(value, Object.keys(value).sort(), withSortedKeys) : value;
}

/** A digest that is the same for values that are equal as JSON. It is stored, so it must never change. */
export const digestOf = (value: unknown): string =>
  createHash('sha256')
    .update(stringifyJson(withSortedKeys(value)))
    .digest()
    .toString('hex', 0, 16);
