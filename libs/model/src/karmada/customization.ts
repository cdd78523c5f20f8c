// The kind by which users teach the interpreter in Lua.
import type { Static } from '@sinclair/typebox';
import type { Operation } from '../interpretation.ts';
import type { Kind } from '../kinds/kind.ts';
import type { ObjectType, Resource } from '../object.ts';
import { struct, text } from '../schema/builders.ts';
import { withObjectHeader } from '../schema/schema.ts';

const SCRIPT_KEYS = {
  Retain: 'retention',
  InterpretReplica: 'replicaResource',
  InterpretComponent: 'componentResource',
  ReviseReplica: 'replicaRevision',
  InterpretStatus: 'statusReflection',
  AggregateStatus: 'statusAggregation',
  InterpretHealth: 'healthInterpretation',
  InterpretDependency: 'dependencyInterpretation',
} as const satisfies Record<Operation, string>;

const script = struct({ luaScript: text }, {});
const scripts = Object.fromEntries(Object.values(SCRIPT_KEYS).map((key) => [key, script]));
const spec = struct(
  {
    target: struct({ apiVersion: text, kind: text }, {}),
    customizations: struct({}, scripts as Record<(typeof SCRIPT_KEYS)[Operation], typeof script>),
  },
  {},
);

export type Customization = Resource<Static<typeof spec>>;

/** An empty script counts as none. */
export const scriptOf = ({ spec }: Customization, operation: Operation): string | undefined =>
  spec.customizations[SCRIPT_KEYS[operation]]?.luaScript || undefined;

export const scriptFieldOf = (operation: Operation): string => `spec.customizations.${SCRIPT_KEYS[operation]}`;

export const customizes = ({ spec: { target } }: Customization, { apiVersion, kind }: ObjectType): boolean =>
  target.apiVersion === apiVersion && target.kind === kind;

export const ResourceInterpreterCustomization: Kind<Customization> = {
  apiVersion: 'config.karmada.io/v1alpha1',
  categories: ['karmada-io'],
  namespaced: false,
  hasStatus: false,
  kind: 'ResourceInterpreterCustomization',
  plural: 'resourceinterpretercustomizations',
  shortNames: ['ric'],
  schema: withObjectHeader(struct({ spec }, {})),
  *validate({ spec: { target } }) {
    for (const key of ['apiVersion', 'kind'] as const) {
      if (!target[key]) yield { field: `spec.target.${key}`, message: 'is required' };
    }
  },
};
