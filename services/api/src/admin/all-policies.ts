// Propagation, override and rollout policies in one list.
import { actionOn } from '@flotilla/auth';
import { stringAt } from '@flotilla/base/json';
import { type Binding, BINDING_KINDS } from '@flotilla/kinds/binding';
import { OVERRIDE_KINDS } from '@flotilla/kinds/override-policy';
import { POLICY_KINDS } from '@flotilla/kinds/propagation-policy';
import { ROLLOUT_KINDS } from '@flotilla/kinds/rollout-policy';
import { manifestsOf } from '@flotilla/kinds/work';
import { identityOf, keyOf, type KubeObject, type ObjectReference, referenceTo } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';
import { type Static, Type } from '@sinclair/typebox';
import type { QueryContext } from './context.ts';
import { firstBy } from './first-by.ts';
import { pagedQuery, pageOf, pageSchema } from './paging.ts';
import { adminQuery, listing, passes } from './query.ts';
import { enumSchema, referenceSchema } from './schemas.ts';
import { searchFor, searchTextOf } from './text-filter.ts';

const MAX_WORKLOADS_SHOWN = 20;
const TYPES = ['Propagation', 'Override', 'Rollout'] as const;
const type = enumSchema(TYPES, 'Each has a namespaced kind and a cluster-wide one');

const item = Type.Object({
  policy: referenceSchema,
  type,
  priority: Type.Optional(Type.Integer({ description: 'Of a propagation policy' })),
  preempts: Type.Optional(Type.Boolean()),
  stages: Type.Optional(Type.Array(Type.String(), { description: 'Of a rollout policy' })),
  isRelease: Type.Optional(Type.Boolean()),
  workloadCount: Type.Integer({ description: 'How many it holds, has changed or stages' }),
  workloads: Type.Array(referenceSchema, { description: `The first ${MAX_WORKLOADS_SHOWN} of them` }),
});

interface Row extends Omit<Static<typeof item>, 'workloadCount' | 'workloads'> {
  readonly isIdle: boolean;
  readonly workloads: () => ObjectReference[];
}

const resourcesOf = (bindings: readonly Binding[]) => bindings.map(({ spec }) => spec.resource);

function* rowsOf(context: QueryContext): Iterable<Row> {
  const { allows, bindingsByPolicy, bindingsByRolloutPolicy, worksByOverride } = context;
  const mayList = (kinds: readonly Kind[], { kind, metadata: { namespace } }: KubeObject) =>
    kinds.some((one) => one.kind === kind && allows(actionOn('list', one, { namespace })));
  for (const policy of context.policies.values()) {
    const key = keyOf(policy.metadata);
    yield {
      policy: referenceTo(policy),
      type: 'Propagation',
      priority: policy.spec.priority ?? 0,
      preempts: policy.spec.preemption === 'Always',
      isIdle: !bindingsByPolicy.has(key),
      workloads: () => resourcesOf(bindingsByPolicy.get(key)),
    };
  }
  for (const policy of context.overrides.values()) {
    const key = keyOf(policy.metadata);
    // One that has gone into a copy is named in that workload's explanation anyway.
    if (!worksByOverride.has(key) && !mayList(OVERRIDE_KINDS, policy)) continue;
    yield {
      policy: referenceTo(policy),
      type: 'Override',
      isIdle: !worksByOverride.has(key),
      workloads: () => worksByOverride.get(key).flatMap((work) => manifestsOf(work).map(referenceTo)),
    };
  }
  for (const policy of context.rolloutPolicies.values().filter((one) => mayList(ROLLOUT_KINDS, one))) {
    const key = keyOf(policy.metadata);
    yield {
      policy: referenceTo(policy),
      type: 'Rollout',
      stages: policy.spec.stages.map(({ name }) => name),
      isRelease: policy.spec.together === true,
      isIdle: !bindingsByRolloutPolicy.has(key),
      workloads: () => resourcesOf(bindingsByRolloutPolicy.get(key)),
    };
  }
}

function describe({ workloads, ...row }: Row): Static<typeof item> {
  const byIdentity = new Map(workloads().map((one) => [identityOf(one), one]));
  const first = firstBy(([identity]) => identity, MAX_WORKLOADS_SHOWN, byIdentity);
  return { ...row, workloadCount: byIdentity.size, workloads: first.map(([, one]) => one) };
}

export const allPoliciesQuery = adminQuery({
  path: '/all-policies',
  summary: 'Propagation, override and rollout policies, with the workloads that they apply to',
  query: pagedQuery({
    namespace: Type.String({ description: 'Empty for the cluster-wide ones' }),
    name: Type.String(),
    search: Type.String({ description: 'As for /workloads' }),
    type,
    idle: Type.Boolean({ description: 'True for those that apply to nothing' }),
  }),
  // A cluster-wide policy applies to workloads in every namespace.
  needs: (query) => [
    ...listing(...POLICY_KINDS)(query),
    ...listing(...BINDING_KINDS)(stringAt(query, 'namespace') ? query : {}),
  ],
  reply: Type.Object({
    ...pageSchema(item).properties,
    counts: Type.Record(Type.String(), Type.Integer(), { description: 'By type, under the other filters' }),
  }),
  answer(query, context) {
    const isSought = searchFor(query.search ?? '', context.allObjects.catalog());
    const rows = [...rowsOf(context)].filter(
      ({ policy, isIdle }) =>
        passes(query.namespace, policy.namespace ?? '') &&
        passes(query.name, policy.name) &&
        passes(query.idle, isIdle) &&
        isSought(policy, searchTextOf(policy)),
    );
    const ofType = (wanted: Row['type'] | undefined) => rows.filter((row) => passes(wanted, row.type));
    return {
      ...pageOf(ofType(query.type), (row) => `${keyOf(row.policy)} ${TYPES.indexOf(row.type)}`, describe, query),
      counts: Object.fromEntries(TYPES.map((one) => [one, ofType(one).length])),
    };
  },
});
