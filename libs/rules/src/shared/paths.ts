// Rules name fields by dotted paths, such as `spec.template.spec`.
import { isList, isObject, type JsonObject, valueAt, withValueAt } from '@flotilla/base/json';

export const at = (root: unknown, dotted: string): unknown =>
  dotted.includes('.') ? valueAt(root, ...dotted.split('.')) : valueAt(root, dotted);

export const setAt = <T extends JsonObject>(root: T, dotted: string, value: unknown): T =>
  withValueAt(root, dotted.split('.'), value);

/** An absent count reads as 0. */
export function countAt(root: unknown, dotted: string): number {
  const count = at(root, dotted);
  return typeof count === 'number' ? count : 0;
}

export function textAt(root: unknown, dotted: string): string {
  const text = at(root, dotted);
  return typeof text === 'string' ? text : '';
}

export function itemsAt(root: unknown, dotted: string): readonly unknown[] {
  const items = at(root, dotted);
  return isList(items) ? items : [];
}

export const isEmpty = (value: unknown): boolean =>
  value === undefined || value === null || (typeof value === 'object' && Object.keys(value).length === 0);

/** The value without the fields, at any depth, that `isUnwanted` picks. */
export function without(value: unknown, isUnwanted: (field: unknown) => boolean): unknown {
  if (isList(value)) return value.map((item) => without(item, isUnwanted));
  if (!isObject(value)) return value;
  const fields = Object.entries(value).map(([key, field]) => [key, without(field, isUnwanted)] as const);
  return Object.fromEntries(fields.filter(([, field]) => !isUnwanted(field)));
}
