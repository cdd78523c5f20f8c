// Kubernetes' strategic merge patch: a merge patch in which the schema says which lists merge, and by what key.
import { FlotillaError } from '@flotilla/base';
import { isList, isObject, type JsonObject, listAt, own, stringifyJson, valueAt } from '@flotilla/base/json';
import { fieldSchema, type Schema } from '@flotilla/kube/schema';
import { arrange } from './arrange.ts';

const ORDER = '$setElementOrder/';
const DELETE_VALUES = '$deleteFromPrimitiveList/';
const isDirective = (key: string) =>
  key === '$patch' || key === '$retainKeys' || key.startsWith(ORDER) || key.startsWith(DELETE_VALUES);

/** What identifies an item: its merge key or, in a list of scalars, itself. */
const identifierFor =
  ({ 'x-kubernetes-patch-merge-key': mergeKey }: Schema) =>
  (item: unknown) =>
    mergeKey ? valueAt(item, mergeKey) : item;

function mergeList(original: readonly unknown[], patch: readonly unknown[], schema: Schema, name: string): unknown[] {
  const idOf = identifierFor(schema);
  const directed = (directive?: string) => patch.filter((item) => valueAt(item, '$patch') === directive);
  const changes = directed(undefined);
  if ([...changes, ...directed('delete')].some((item) => idOf(item) === undefined)) {
    const mergeKey = schema['x-kubernetes-patch-merge-key'] ?? '';
    throw new FlotillaError('BadRequest', `each item of "${name}" in the patch needs its merge key, "${mergeKey}"`);
  }

  const deleted = new Set(directed('delete').map(idOf));
  const kept = directed('replace').length > 0 ? [] : original.filter((item) => !deleted.has(idOf(item)));
  const items = [...kept];
  const places = new Map(kept.map((item, index) => [idOf(item), index] as const).reverse());
  for (const change of changes) {
    const at = places.get(idOf(change)) ?? items.length;
    places.set(idOf(change), at);
    items[at] = mergeValue(items[at], change, schema.items ?? {}, name);
  }
  return arrange(items, kept, changes, idOf);
}

function mergeFields(original: JsonObject, patch: JsonObject, schema: Schema): JsonObject {
  const fields = new Map(Object.entries(original));
  const schemaOf = (key: string) => fieldSchema(schema, key) ?? {};
  const editList = (key: string, edit: (list: readonly unknown[]) => unknown[]) => {
    const list = fields.get(key);
    if (isList(list)) fields.set(key, edit(list));
  };

  if (own(patch, '$retainKeys') !== undefined) {
    for (const key of fields.keys()) if (!listAt(patch, '$retainKeys').includes(key)) fields.delete(key);
  }
  for (const [key, value] of Object.entries(patch)) {
    if (isDirective(key)) continue;
    if (value === null || valueAt(value, '$patch') === 'delete') fields.delete(key);
    else fields.set(key, mergeValue(fields.get(key), value, schemaOf(key), key));
  }
  for (const directive of Object.keys(patch)) {
    const key = directive.slice(directive.indexOf('/') + 1);
    const listed = listAt(patch, directive);
    if (directive.startsWith(DELETE_VALUES)) editList(key, (list) => list.filter((item) => !listed.includes(item)));
    if (directive.startsWith(ORDER)) {
      editList(key, (list) => arrange(list, listAt(original, key), listed, identifierFor(schemaOf(key))));
    }
  }
  return Object.fromEntries(fields);
}

function mergeValue(original: unknown, patch: unknown, schema: Schema, name: string): unknown {
  if (isList(patch) && schema['x-kubernetes-patch-strategy']?.includes('merge')) {
    return mergeList(isList(original) ? original : [], patch, schema, name);
  }
  if (!isObject(patch)) return patch;
  const directive = own(patch, '$patch');
  if (directive !== undefined && directive !== 'replace') {
    throw new FlotillaError('BadRequest', `"$patch": ${stringifyJson(directive)} is not allowed on "${name}"`);
  }
  const replaces = directive === 'replace' || schema['x-kubernetes-patch-strategy'] === 'replace';
  return mergeFields(isObject(original) && !replaces ? original : {}, patch, schema);
}

export const strategicPatch = (original: unknown, patch: unknown, schema: Schema): unknown =>
  mergeValue(original, patch, schema, 'the object');
