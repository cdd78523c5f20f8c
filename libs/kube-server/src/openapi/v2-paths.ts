// The operations on a kind, for OpenAPI v2.
import { unlessEmpty } from '@flotilla/base/json';
import type { Kind } from '@flotilla/kube/kind';
import { groupVersionKind, verbsOf } from '../discovery.ts';
import { SCALE_SCHEMA, SCALE_TYPE } from '../scale-type.ts';
import { collectionPathOf, patchContentTypesOf, schemaNameOf, WRITE_PARAMETERS } from './kinds.ts';
import { definitionRef, type SchemaV2 } from './v2-schema.ts';

export interface Parameter {
  readonly name: string;
  readonly in: 'path' | 'query' | 'body';
  readonly required?: boolean;
  readonly type?: string;
  readonly schema?: SchemaV2;
}

export interface Operation {
  readonly consumes?: readonly string[];
  readonly parameters?: readonly Parameter[];
  readonly responses: Readonly<Record<string, { readonly description: string; readonly schema?: SchemaV2 }>>;
  readonly [extension: `x-${string}`]: unknown;
}

export type Method = 'get' | 'put' | 'post' | 'delete' | 'patch';
export type PathItem = Partial<Record<Method, Operation>> & { readonly parameters?: readonly Parameter[] };

const query = (type: string, ...names: string[]) => names.map((name): Parameter => ({ name, in: 'query', type }));
const body = (schema: SchemaV2): Parameter => ({ name: 'body', in: 'body', required: true, schema });

const SELECTING = query('string', 'labelSelector', 'fieldSelector');
const LISTING = [
  ...SELECTING,
  ...query('string', 'continue', 'resourceVersion', 'resourceVersionMatch'),
  ...query('integer', 'limit', 'timeoutSeconds'),
  ...query('boolean', 'watch', 'allowWatchBookmarks', 'sendInitialEvents'),
];
const WRITING = query('string', ...WRITE_PARAMETERS);
const DELETING = query('string', 'dryRun', 'propagationPolicy');

/** By verb. One that the kind does not take is missing. */
function operationsOn(kind: Kind, schemaName: string, type: object): Partial<Record<string, Operation>> {
  const object = definitionRef(schemaName);
  const operation = (action: string, parameters: readonly Parameter[], schema?: SchemaV2): Operation => ({
    parameters: unlessEmpty(parameters),
    responses: action === 'post' ? { 201: { description: 'Created', schema } } : { 200: { description: 'OK', schema } },
    'x-kubernetes-action': action,
    'x-kubernetes-group-version-kind': type,
  });
  const patching = [body({ type: 'object' }), ...WRITING, ...query('boolean', 'force')];
  const all: Record<string, Operation> = {
    get: operation('get', [], object),
    list: operation('list', LISTING, definitionRef(`${schemaName}List`)),
    create: operation('post', [body(object), ...WRITING], object),
    update: operation('put', [body(object), ...WRITING], object),
    patch: { ...operation('patch', patching, object), consumes: patchContentTypesOf(kind) },
    delete: operation('delete', DELETING),
    deletecollection: operation('deletecollection', [...SELECTING, ...DELETING]),
  };
  return Object.fromEntries(verbsOf(kind).map((verb) => [verb, all[verb]]));
}

export function pathsOf(kind: Kind): [string, PathItem][] {
  const collection = collectionPathOf(kind);
  const on = operationsOn(kind, schemaNameOf(kind), groupVersionKind(kind));
  const facet = ({ get, update, patch }: typeof on) => ({ get, put: update, patch });
  const items: [string, PathItem | false | undefined][] = [
    [collection, { get: on.list, post: on.create, delete: on.deletecollection }],
    [collectionPathOf({ ...kind, namespaced: false }), kind.namespaced && { get: on.list }],
    [`${collection}/{name}`, { ...facet(on), delete: on.delete }],
    [`${collection}/{name}/status`, kind.hasStatus && facet(on)],
    [`${collection}/{name}/scale`, kind.scale && facet(operationsOn(kind, SCALE_SCHEMA, SCALE_TYPE))],
  ];
  return items.flatMap(([path, item]): [string, PathItem][] => {
    if (!item || !Object.values(item).some(Boolean)) return [];
    const parameters = ['namespace', 'name']
      .filter((name) => path.includes(`{${name}}`))
      .map((name): Parameter => ({ name, in: 'path', required: true, type: 'string' }));
    return [[path, { ...item, parameters: unlessEmpty(parameters) }]];
  });
}
