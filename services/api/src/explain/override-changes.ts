// What override policies have changed in a workload's copies, from the record that each Work keeps.
import { type Action, actionOn } from '@flotilla/auth';
import { compareText, stringifyJson } from '@flotilla/base/json';
import { ClusterOverridePolicy, OverridePolicy, type Overriders } from '@flotilla/kinds/override-policy';
import { appliedOverridesOf, type AppliedRule, clusterOf, manifestsOf, type Work } from '@flotilla/kinds/work';
import type { ObjectReference } from '@flotilla/kube';
import { type Kind, typeOf } from '@flotilla/kube/kind';
import { type Static, Type } from '@sinclair/typebox';
import { referenceSchema } from '../admin/schemas.ts';

const MAX_VALUE_LENGTH = 1000;

export const changeSchema = Type.Object({
  field: Type.String({ description: 'A JSON pointer, or words such as "image tag"' }),
  operator: Type.String({ description: 'add, remove or replace' }),
  value: Type.Optional(Type.String({ description: `As the policy has it, cut to ${MAX_VALUE_LENGTH} characters` })),
  hidden: Type.Optional(Type.Boolean({ description: 'It has a value that the caller may not read' })),
});

export const appliedOverrideSchema = Type.Object({
  policy: referenceSchema,
  clusters: Type.Array(Type.String(), { description: 'Those whose copies have just these changes from it' }),
  changes: Type.Optional(
    Type.Array(changeSchema, { description: 'Absent if the caller may read neither the policy nor the template' }),
  ),
});

interface Edit {
  readonly field: string;
  readonly operator: string;
  readonly value?: unknown;
}

/** In the order in which they are made. */
function* editsIn(overriders: Overriders): Iterable<Edit> {
  for (const { component, predicate, ...edit } of overriders.imageOverrider ?? []) {
    yield { ...edit, field: `image ${component.toLowerCase()}${predicate ? ` at ${predicate.path}` : ''}` };
  }
  for (const part of ['command', 'args'] as const) {
    for (const { containerName, ...edit } of overriders[`${part}Overrider`] ?? []) {
      yield { ...edit, field: `${part} of container ${containerName}` };
    }
  }
  for (const mark of ['label', 'annotation'] as const) {
    for (const { operator, value: marks } of overriders[`${mark}sOverrider`] ?? []) {
      for (const [key, value] of Object.entries(marks)) {
        yield { field: `${mark} ${key}`, operator, value: operator === 'remove' ? undefined : value };
      }
    }
  }
  for (const { fieldPath, json = [], yaml = [] } of overriders.fieldOverrider ?? []) {
    for (const { subPath, ...edit } of [...json, ...yaml]) yield { ...edit, field: `${subPath} in ${fieldPath}` };
  }
  for (const { path, ...edit } of overriders.plaintext ?? []) yield { ...edit, field: path };
}

/** An override may carry a secret, which is why the role view cannot read one. An image or a count is none. */
const NEVER_SECRET = /^image |^\/spec\/replicas$|^\/spec\/(\w+\/)*(initC|c)ontainers\/\d+\/image$/;

function describeEdit({ field, operator, value }: Edit, mayReadPolicy: boolean): Static<typeof changeSchema> {
  if (value === undefined) return { field, operator };
  if (!mayReadPolicy && !NEVER_SECRET.test(field)) return { field, operator, hidden: true };
  const text = typeof value === 'string' ? value : stringifyJson(value);
  return { field, operator, value: text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH)}…` : text };
}

export const changesIn = (overriders: Overriders, mayReadPolicy: boolean): Static<typeof changeSchema>[] =>
  [...editsIn(overriders)].map((edit) => describeEdit(edit, mayReadPolicy));

/** By policy, the rules that went into a Work. */
export function overridesIn(work: Work): { policy: ObjectReference; rules: AppliedRule[] }[] {
  const { clusterWide, namespaced } = appliedOverridesOf(work);
  const byPolicy = (kind: Kind, rules: readonly AppliedRule[], namespace?: string) =>
    [...new Set(rules.map(({ policyName }) => policyName))].map((name) => ({
      policy: { ...typeOf(kind), namespace, name },
      rules: rules.filter(({ policyName }) => policyName === name),
    }));
  return [
    ...byPolicy(ClusterOverridePolicy, clusterWide),
    ...byPolicy(OverridePolicy, namespaced, manifestsOf(work)[0]?.metadata.namespace),
  ];
}

export function appliedOverrides(
  works: readonly Work[],
  mayReadTemplate: boolean,
  allows: (action: Action) => boolean,
): Static<typeof appliedOverrideSchema>[] {
  const groups = new Map<string, { policy: ObjectReference; rules: AppliedRule[]; clusters: string[] }>();
  for (const work of works.toSorted((a, b) => compareText(clusterOf(a), clusterOf(b)))) {
    for (const applied of overridesIn(work)) {
      const key = stringifyJson(applied);
      const group = groups.get(key) ?? { ...applied, clusters: [] };
      groups.set(key, group);
      group.clusters.push(clusterOf(work));
    }
  }
  return [...groups.values()].map(({ policy, rules, clusters }) => {
    const mayReadPolicy = allows(actionOn('get', policy.namespace ? OverridePolicy : ClusterOverridePolicy, policy));
    const changes = rules.flatMap(({ overriders }) => changesIn(overriders, mayReadPolicy));
    return { policy, clusters, changes: mayReadPolicy || mayReadTemplate ? changes : undefined };
  });
}
