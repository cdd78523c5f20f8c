// /openapi/v2: one document of every kind. Helm 3 and Argo CD build patches from it, and kubectl checks a List by it.
import type { Kind } from '@flotilla/kube/kind';
import { builtInSchema, KUBERNETES_VERSION } from '@flotilla/kube/schema';
import { groupVersionKind, verbsOf } from '../discovery.ts';
import { SCALE_SCHEMA, SCALE_TYPE } from '../scale-type.ts';
import { schemaNameOf } from './kinds.ts';
import { type PathItem, pathsOf } from './v2-paths.ts';
import { definitionRef, type SchemaV2, schemaV2 } from './v2-schema.ts';

export interface DocumentV2 {
  readonly swagger: string;
  readonly info: { readonly title: string; readonly version: string };
  readonly consumes: readonly string[];
  readonly produces: readonly string[];
  readonly paths: Readonly<Record<string, PathItem>>;
  readonly definitions: Readonly<Record<string, SchemaV2>>;
}

const text = { type: 'string' };

const listOf = (name: string): SchemaV2 => ({
  type: 'object',
  required: ['items'],
  properties: {
    apiVersion: text,
    kind: text,
    metadata: { type: 'object', additionalProperties: {} },
    items: { type: 'array', items: definitionRef(name) },
  },
});

function definitionsOf(kinds: readonly Kind[]): Map<string, SchemaV2> {
  const definitions = new Map<string, SchemaV2>();
  const refer = (name: string) => {
    if (!definitions.has(name)) definitions.set(name, {}).set(name, schemaV2(builtInSchema(name) ?? {}, refer));
  };
  const define = (name: string, schema: SchemaV2, type: object) =>
    definitions.set(name, { ...schema, 'x-kubernetes-group-version-kind': [type] });

  define(SCALE_SCHEMA, schemaV2(builtInSchema(SCALE_SCHEMA) ?? {}, refer), SCALE_TYPE);
  for (const kind of kinds) {
    const [name, type] = [schemaNameOf(kind), groupVersionKind(kind)];
    define(name, schemaV2(kind.schema, refer), type);
    if (verbsOf(kind).includes('list')) define(`${name}List`, listOf(name), { ...type, kind: `${kind.kind}List` });
  }
  return definitions;
}

export const documentV2 = (kinds: readonly Kind[]): DocumentV2 => ({
  swagger: '2.0',
  info: { title: 'Flotilla', version: KUBERNETES_VERSION },
  consumes: ['application/json'],
  produces: ['application/json'],
  paths: Object.fromEntries(kinds.flatMap(pathsOf)),
  definitions: Object.fromEntries(definitionsOf(kinds)),
});
