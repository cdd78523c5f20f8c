import { assessCluster } from '@flotilla/assess';
import { awaitsDecision, BINDING_KINDS } from '@flotilla/kinds/binding';
import { Cluster } from '@flotilla/kinds/cluster';
import { POLICY_KINDS } from '@flotilla/kinds/propagation-policy';
import { isConditionTrue, keyOf } from '@flotilla/kube';
import { Type } from '@sinclair/typebox';
import { openAssessor } from '../explain/assessor.ts';
import { outcomeOf, OUTCOMES } from './bindings.ts';
import { adminQuery, listing } from './query.ts';
import { countByState, countsByStateSchema } from './schemas.ts';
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
      byState: countsByStateSchema('By the state of their workloads'),
      notYetObserved: count('How many wait for the scheduler'),
      fullyApplied: count('How many are in place on all of their clusters'),
      replicas: count('The replicas placed, on all clusters'),
    }),
    services: Type.Object({ unavailable: Type.Array(Type.String()) }),
  }),
  async answer(_query, context) {
    const [services, assessor] = await Promise.all([describeServices(context), openAssessor(context)]);
    const rows = await assessor.rows();
    const [clusters, policies, bindings] = [
      context.clusters.values(),
      context.policies.values(),
      context.bindings.values(),
    ];
    const withOutcome = (outcome: string) => bindings.filter((one) => outcomeOf(one) === outcome).length;
    return {
      clusters: {
        total: clusters.length,
        ready: clusters.filter((one) => assessCluster(one).state === 'Ready').length,
      },
      policies: {
        total: policies.length,
        idle: policies.filter(({ metadata }) => !context.bindingsByPolicy.has(keyOf(metadata))).length,
      },
      bindings: {
        total: bindings.length,
        byOutcome: Object.fromEntries(OUTCOMES.map((outcome) => [outcome, withOutcome(outcome)])),
        byState: countByState(rows.flatMap(({ binding, state }) => (binding ? state : []))),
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
