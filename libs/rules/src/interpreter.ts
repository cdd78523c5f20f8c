import { objectAt } from '@flotilla/base/json';
import { OPERATIONS } from '@flotilla/kinds/customization';
import type { ObjectType } from '@flotilla/kube';
import type { Interpreter } from './interpretation.ts';
import { type SlowRules, UNKNOWN_KIND } from './rule-set.ts';

/** Answers from whatever rules a kind has. */
export const interpreterOf = (rulesFor: (type: ObjectType) => Required<SlowRules>, now: () => number): Interpreter => ({
  async InterpretReplica(object) {
    const rules = rulesFor(object);
    const demand = await rules.InterpretReplica(object);
    const hasRule = rules.InterpretReplica !== UNKNOWN_KIND.InterpretReplica;
    return hasRule && demand.replicas === 0 ? { ...demand, scaledToZero: true } : demand;
  },
  InterpretComponent: async (object) => rulesFor(object).InterpretComponent(object),
  InterpretDependency: async (object) => rulesFor(object).InterpretDependency(object),
  ReviseReplica: async (object, replicas) => rulesFor(object).ReviseReplica(object, replicas),
  Retain: async (object, observed) => rulesFor(object).Retain(object, observed),
  InterpretStatus: async (object) => rulesFor(object).InterpretStatus(object),
  InterpretHealth: async (object) => rulesFor(object).InterpretHealth(object),
  async AggregateStatus(object, reports) {
    const aggregated = await rulesFor(object).AggregateStatus(object, reports, now());
    return aggregated === object ? undefined : (objectAt(aggregated, 'status') ?? (objectAt(object, 'status') && {}));
  },
  definedOperations(type) {
    const rules = rulesFor(type);
    return Promise.resolve(OPERATIONS.filter((name) => rules[name] !== UNKNOWN_KIND[name]));
  },
});
