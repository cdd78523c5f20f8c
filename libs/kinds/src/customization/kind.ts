// The kind by which users teach the interpreter in Lua.
import type { ObjectType, Resource } from '@flotilla/kube';
import { column, type Kind } from '@flotilla/kube/kind';
import { struct, text, withObjectHeader } from '@flotilla/kube/schema';
import type { Static } from '@sinclair/typebox';

const SCRIPT_KEYS = {
  Retain: 'retention',
  InterpretReplica: 'replicaResource',
  InterpretComponent: 'componentResource',
  ReviseReplica: 'replicaRevision',
  InterpretStatus: 'statusReflection',
  AggregateStatus: 'statusAggregation',
  InterpretHealth: 'healthInterpretation',
  InterpretDependency: 'dependencyInterpretation',
} as const;

/** The questions that give a kind its meaning. */
export type Operation = keyof typeof SCRIPT_KEYS;
export const OPERATIONS = Object.keys(SCRIPT_KEYS) as readonly Operation[];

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
  affectsPlans: true,
  applyOrder: 50,
  columns: [column('Target-API-Version', 'spec.target.apiVersion'), column('Target-Kind', 'spec.target.kind')],
  *validate({ spec: { target } }) {
    for (const key of ['apiVersion', 'kind'] as const) {
      if (!target[key]) yield { field: `spec.target.${key}`, message: 'is required' };
    }
  },
};
