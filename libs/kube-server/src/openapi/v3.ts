// As much of /openapi/v3 as kubectl reads: it builds `apply` patches and `explain` from the schemas.
import { digestOf, groupBy } from '@flotilla/base';
import { mapValues } from '@flotilla/base/json';
import type { Catalog } from '@flotilla/kube/built-in';
import type { Kind } from '@flotilla/kube/kind';
import { builtInSchema, KUBERNETES_VERSION, referencedName, type Schema } from '@flotilla/kube/schema';
import { groupVersionKind, pathOfVersion, verbsOf } from '../discovery.ts';
import type { ExtensionApi } from '../extension.ts';
import { collectionPathOf, patchContentTypesOf, schemaNameOf, WRITE_PARAMETERS } from './kinds.ts';

/** OpenAPI 3.0 ignores what stands beside a `$ref`, so each is wrapped. */
function published(schema: Schema, refer: (name: string) => void): object {
  const { $ref, properties, items, additionalProperties, ...rest } = schema;
  const name = referencedName(schema);
  if (name) refer(name);
  return {
    ...rest,
    ...($ref && { allOf: [{ $ref }] }),
    properties: properties && mapValues(properties, (one) => published(one, refer)),
    items: items && published(items, refer),
    additionalProperties:
      typeof additionalProperties === 'object' ? published(additionalProperties, refer) : additionalProperties,
  };
}

const parameter = (name: string, place: string) => ({
  name,
  in: place,
  required: place === 'path',
  schema: { type: 'string' },
});

/** `kubectl explain` finds a resource's kind by any of its operations, so each kind has one: its patch, if it takes any. */
function pathOf(kind: Kind): [string, object] {
  const action = ['patch', 'get'].find((verb) => verbsOf(kind).includes(verb)) ?? 'post';
  const isNamed = action !== 'post';
  const pathParameters = [...(kind.namespaced ? ['namespace'] : []), ...(isNamed ? ['name'] : [])];
  const schema = { $ref: `#/components/schemas/${schemaNameOf(kind)}` };
  const operation = {
    'x-kubernetes-action': action,
    'x-kubernetes-group-version-kind': groupVersionKind(kind),
    ...(action === 'patch' && {
      parameters: [...WRITE_PARAMETERS, 'force'].map((name) => parameter(name, 'query')),
      requestBody: { content: Object.fromEntries(patchContentTypesOf(kind).map((type) => [type, { schema: {} }])) },
    }),
    responses: { 200: { description: 'The object', content: { 'application/json': { schema } } } },
  };
  const path = collectionPathOf(kind) + (isNamed ? '/{name}' : '');
  return [path, { [action]: operation, parameters: pathParameters.map((name) => parameter(name, 'path')) }];
}

function documentOf(kinds: readonly Kind[]): object {
  const schemas = new Map<string, object>();
  const refer = (name: string) => {
    if (schemas.has(name)) return;
    schemas.set(name, {}).set(name, published(builtInSchema(name) ?? {}, refer));
  };
  for (const kind of kinds) {
    schemas.set(schemaNameOf(kind), {
      ...published(kind.schema, refer),
      'x-kubernetes-group-version-kind': [groupVersionKind(kind)],
    });
  }
  return {
    openapi: '3.0.0',
    info: { title: 'Flotilla', version: KUBERNETES_VERSION },
    paths: Object.fromEntries(kinds.map(pathOf)),
    components: { schemas: Object.fromEntries(schemas) },
  };
}

function documentsOf(kinds: readonly Kind[]): Map<string, object> {
  const documents = new Map<string, object>();
  const index = [...groupBy(kinds, (kind) => kind.apiVersion)].map(([apiVersion, ofVersion]) => {
    const path = `/openapi/v3/${pathOfVersion(apiVersion)}`;
    const document = documentOf(ofVersion);
    documents.set(path, document);
    // kubectl caches by URL.
    return [pathOfVersion(apiVersion), { serverRelativeURL: `${path}?hash=${digestOf(document)}` }] as const;
  });
  return documents.set('/openapi/v3', { paths: Object.fromEntries(index) });
}

const built = new WeakMap<Catalog, Map<string, object>>();

/** A catalog must always come with the same extensions. */
export function openApiV3(catalog: Catalog, extensions: readonly ExtensionApi[], path: string): object | undefined {
  if (!path.startsWith('/openapi/v3')) return undefined;
  const documents =
    built.get(catalog) ?? documentsOf([...catalog.served, ...extensions.flatMap(({ kinds = [] }) => kinds)]);
  built.set(catalog, documents);
  return documents.get(path);
}
