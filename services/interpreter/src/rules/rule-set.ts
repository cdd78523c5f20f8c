import { type Interpretation, objectAt } from '@flotilla/model';

/** The operations that are defined for one kind. */
export type Rules = Partial<Interpretation>;

/** Rules by `apiVersion/Kind`. */
export type RuleSet = Readonly<Record<string, Rules>>;

/** What a kind with no rule means: no replicas, always healthy, and nothing to change. */
export const UNKNOWN_KIND: Interpretation = {
  InterpretReplica: () => ({ replicas: 0 }),
  InterpretComponent: () => undefined,
  InterpretDependency: () => [],
  ReviseReplica: (object) => object,
  Retain: (object) => object,
  InterpretStatus: (object) => objectAt(object, 'status'),
  InterpretHealth: () => true,
  AggregateStatus: () => undefined,
};
