import { awaitsDecision, BINDING_KINDS } from '@flotilla/kinds/binding';
import { Cluster } from '@flotilla/kinds/cluster';
import { POLICY_KINDS } from '@flotilla/kinds/propagation-policy';
import { isConditionTrue, keyOf } from '@flotilla/kube';
import { Type } from '@sinclair/typebox';
import { outcomeOf, OUTCOMES } from './bindings.ts';
import { adminQuery, listing } from './query.ts';
import { describeServices } from './services.ts';

const count = (description: string) => Type.Integer({ description });
const total = count('How many there are');

export const summaryQuery = adminQuery({
  path: '/summary',
  summary: 'The fleet at a glance',
  query: Type.Object({}, { additionalProperties: false }),
  needs: () => listing(Cluster, ...POLICY_KINDS, ...BINDING_KINDS)({}),
  reply: Type.Object({
    clusters: Type.Object({ total, ready: count('How many are Ready') }),
    policies: Type.Object({ total, idle: count('How many claim nothing') }),
    bindings: Type.Object({
      total,
      byOutcome: Type.Object(Object.fromEntries(OUTCOMES.map((outcome) => [outcome, Type.Integer()]))),
      notYetObserved: count('How many wait for the scheduler'),
      fullyApplied: count('How many are in place on all of their clusters'),
      replicas: count('The replicas placed, on all clusters'),
    }),
    services: Type.Object({ unavailable: Type.Array(Type.String()) }),
  }),
  async answer(_query, sources) {
    const services = await describeServices(sources);
    const [clusters, policies, bindings] = [
      sources.clusters.values(),
      sources.policies.values(),
      sources.bindings.values(),
    ];
    const withOutcome = (outcome: string) => bindings.filter((one) => outcomeOf(one) === outcome).length;
    return {
      clusters: { total: clusters.length, ready: clusters.filter((one) => isConditionTrue(one, 'Ready')).length },
      policies: {
        total: policies.length,
        idle: policies.filter(({ metadata }) => !sources.bindingsByPolicy.has(keyOf(metadata))).length,
      },
      bindings: {
        total: bindings.length,
        byOutcome: Object.fromEntries(OUTCOMES.map((outcome) => [outcome, withOutcome(outcome)])),
        notYetObserved: bindings.filter(awaitsDecision).length,
        fullyApplied: bindings.filter((one) => isConditionTrue(one, 'FullyApplied')).length,
        replicas: bindings
          .flatMap(({ spec }) => spec.clusters ?? [])
          .reduce((sum, { replicas = 0 }) => sum + replicas, 0),
      },
      services: { unavailable: services.filter(({ available }) => !available).map(({ name }) => name) },
    };
  },
});
