import type { WorkloadAssessment } from '@flotilla/assess';
import { awaitsDecision, type Binding, BINDING_KINDS, originOf } from '@flotilla/kinds/binding';
import { conditionOf, generationOf, isConditionTrue, keyOf } from '@flotilla/kube';
import { type Static, Type } from '@sinclair/typebox';
import { openAssessor } from '../explain/assessor.ts';
import { policyKeyOf } from './listers.ts';
import { pagedQuery, pageOf, pageSchema } from './paging.ts';
import { adminQuery, listing, passes } from './query.ts';
import { reasonSchema, referenceSchema, stateSchema } from './schemas.ts';

export const OUTCOMES = ['Success', 'NoClusterFit', 'Unschedulable', 'QuotaExceeded', 'Pending'];
export const outcomeOf = (binding: Binding): string => conditionOf(binding, 'Scheduled')?.reason ?? 'Pending';

const outcome = Type.String({
  enum: OUTCOMES,
  description: 'How the last decision went; Pending if there has been none',
});
const observed = Type.Boolean({ description: 'False while the scheduler has yet to decide this generation' });
const policy = Type.String({
  description: 'The policy that holds it: namespace/name, or the name of a cluster-wide one',
});

const item = Type.Object({
  namespace: Type.Optional(Type.String()),
  name: Type.String(),
  resource: referenceSchema,
  origin: Type.String({ description: 'policy, released, submitted or dependency' }),
  policy: Type.Optional(policy),
  state: stateSchema,
  reason: reasonSchema,
  generation: Type.Integer(),
  observedGeneration: Type.Integer(),
  observed,
  outcome,
  message: Type.Optional(Type.String()),
  replicas: Type.Integer(),
  fullyApplied: Type.Boolean(),
  clusters: Type.Array(
    Type.Object({
      name: Type.String(),
      replicas: Type.Integer(),
      applied: Type.Boolean(),
      health: Type.String(),
      message: Type.Optional(Type.String({ description: "Why it is not applied, in the member's words" })),
    }),
  ),
});

function describe(binding: Binding, { state, reasons: [{ code }] }: WorkloadAssessment): Static<typeof item> {
  const { metadata, spec, status } = binding;
  const reports = new Map(status?.aggregatedStatus?.map((report) => [report.clusterName, report]));
  return {
    namespace: metadata.namespace,
    name: metadata.name,
    resource: spec.resource,
    origin: originOf(binding),
    policy: policyKeyOf(binding),
    state,
    reason: code,
    generation: generationOf(binding),
    observedGeneration: status?.schedulerObservedGeneration ?? 0,
    observed: !awaitsDecision(binding),
    outcome: outcomeOf(binding),
    message: conditionOf(binding, 'Scheduled')?.message,
    replicas: spec.replicas ?? 0,
    fullyApplied: isConditionTrue(binding, 'FullyApplied'),
    clusters: (spec.clusters ?? []).map(({ name, replicas = 0 }) => {
      const { applied = false, health = 'Unknown', appliedMessage: message } = reports.get(name) ?? {};
      return { name, replicas, applied, health, message };
    }),
  };
}

export const bindingsQuery = adminQuery({
  path: '/bindings',
  summary: 'Bindings, and where each is placed',
  query: pagedQuery({
    cluster: Type.String({ description: 'Only those placed on this cluster' }),
    namespace: Type.String({ description: 'Empty for the cluster-scoped ones' }),
    policy,
    outcome,
    observed,
  }),
  needs: listing(...BINDING_KINDS),
  reply: pageSchema(item),
  async answer(query, context) {
    const { bindings, bindingsByCluster } = context;
    const assessor = await openAssessor(context);
    const matching = (query.cluster === undefined ? bindings.values() : bindingsByCluster.get(query.cluster)).filter(
      (binding) =>
        passes(query.namespace, binding.metadata.namespace ?? '') &&
        passes(query.policy, policyKeyOf(binding)) &&
        passes(query.outcome, outcomeOf(binding)) &&
        passes(query.observed, !awaitsDecision(binding)),
    );
    return pageOf(
      matching,
      ({ metadata }) => keyOf(metadata),
      (binding) => describe(binding, assessor.assess(binding.spec.resource, binding)),
      query,
    );
  },
});
