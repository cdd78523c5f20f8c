// Kubernetes' strategic merge patch: a merge patch in which the schema says which lists merge, and by what key.
import { FlotillaError } from '@flotilla/base';
import { isList, isObject, type JsonObject, listAt, own, stringifyJson, valueAt } from '@flotilla/base/json';
import { fieldSchema, type Schema } from '@flotilla/kube/schema';
import { arrange } from './arrange.ts';

const ORDER = '$setElementOrder/';
const DELETE_VALUES = '$deleteFromPrimitiveList/';
/** An item that the patch names twice is merged twice, so a short patch could otherwise go over a large one without end. */
const MAX_REMERGED_LENGTH = 3 << 20;

interface Budget {
  remergedLength: number;
}

const isDirective = (key: string) =>
  key === '$patch' || key === '$retainKeys' || key.startsWith(ORDER) || key.startsWith(DELETE_VALUES);

/** What identifies an item: its merge key or, in a list of scalars, itself. */
const identifierFor =
  ({ 'x-kubernetes-patch-merge-key': mergeKey }: Schema) =>
  (item: unknown) =>
    mergeKey ? valueAt(item, mergeKey) : item;

const notAllowed = (directive: unknown, name: string) =>
  new FlotillaError('BadRequest', `"$patch": ${stringifyJson(directive)} is not allowed on "${name}"`);

function mergeList(
  original: readonly unknown[],
  patch: readonly unknown[],
  schema: Schema,
  name: string,
  budget: Budget,
): unknown[] {
  for (const directive of patch.map((item) => valueAt(item, '$patch'))) {
    if (directive !== undefined && directive !== 'delete' && directive !== 'replace') throw notAllowed(directive, name);
  }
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
  const merged = new Set<number>();
  for (const change of changes) {
    const at = places.get(idOf(change)) ?? items.length;
    places.set(idOf(change), at);
    if (merged.has(at)) budget.remergedLength += stringifyJson(items[at]).length;
    if (budget.remergedLength > MAX_REMERGED_LENGTH) {
      throw new FlotillaError(
        'RequestEntityTooLarge',
        `the patch repeats items of "${name}" that add up to over 3 MiB`,
      );
    }
    merged.add(at);
    items[at] = mergeValue(items[at], change, schema.items ?? {}, name, budget);
  }
  return arrange(items, kept, changes, idOf);
}

function mergeFields(original: JsonObject, patch: JsonObject, schema: Schema, budget: Budget): JsonObject {
  const fields = new Map(Object.entries(original));
  const schemaOf = (key: string) => fieldSchema(schema, key) ?? {};
  const editList = (key: string, edit: (list: readonly unknown[]) => unknown[]) => {
    const list = fields.get(key);
    if (isList(list)) fields.set(key, edit(list));
  };

  if (own(patch, '$retainKeys') !== undefined) {
    const retained = new Set(listAt(patch, '$retainKeys'));
    for (const key of fields.keys()) if (!retained.has(key)) fields.delete(key);
  }
  for (const [key, value] of Object.entries(patch)) {
    if (isDirective(key)) continue;
    if (value === null || valueAt(value, '$patch') === 'delete') fields.delete(key);
    else fields.set(key, mergeValue(fields.get(key), value, schemaOf(key), key, budget));
  }
  for (const directive of Object.keys(patch)) {
    const key = directive.slice(directive.indexOf('/') + 1);
    const listed = listAt(patch, directive);
    if (directive.startsWith(DELETE_VALUES)) {
      const deleted = new Set(listed);
      editList(key, (list) => list.filter((item) => !deleted.has(item)));
    }
    if (directive.startsWith(ORDER)) {
      editList(key, (list) => arrange(list, listAt(original, key), listed, identifierFor(schemaOf(key))));
    }
  }
  return Object.fromEntries(fields);
}

function mergeValue(original: unknown, patch: unknown, schema: Schema, name: string, budget: Budget): unknown {
  if (isList(patch) && schema['x-kubernetes-patch-strategy']?.includes('merge')) {
    return mergeList(isList(original) ? original : [], patch, schema, name, budget);
  }
  if (!isObject(patch)) return patch;
  const directive = own(patch, '$patch');
  if (directive !== undefined && directive !== 'replace') throw notAllowed(directive, name);
  const replaces = directive === 'replace' || schema['x-kubernetes-patch-strategy'] === 'replace';
  return mergeFields(isObject(original) && !replaces ? original : {}, patch, schema, budget);
}

export const strategicPatch = (original: unknown, patch: unknown, schema: Schema): unknown =>
  mergeValue(original, patch, schema, 'the object', { remergedLength: 0 });
