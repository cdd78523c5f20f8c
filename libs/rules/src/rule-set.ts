import { objectAt } from '@flotilla/base/json';
import type { ClusterReport } from '@flotilla/kinds/binding';
import type { Operation } from '@flotilla/kinds/customization';
import type { KubeObject } from '@flotilla/kube';
import type { Interpretation } from './interpretation.ts';
import { standardFaultOf } from './status/standard.ts';

/** The operations as rules, scripts and webhooks have them: aggregation gives the whole object, and may tell the time. */
export type Operations = Omit<Interpretation, 'AggregateStatus'> & {
  AggregateStatus(object: KubeObject, reports: readonly ClusterReport[], now: number): KubeObject;
};

/** The operations that are defined for one kind. */
export type Rules = Partial<Operations>;

/** The same, where answering takes time. */
export type SlowRules = {
  readonly [Name in Operation]?: (
    ...input: Parameters<Operations[Name]>
  ) => ReturnType<Operations[Name]> | Promise<ReturnType<Operations[Name]>>;
};

/** Rules by `apiVersion/Kind`. */
export type RuleSet = Readonly<Record<string, Rules>>;

/** What a kind with no rule means: no replicas, healthy by the standard conditions, and nothing to change. */
export const UNKNOWN_KIND: Operations = {
  InterpretReplica: () => ({ replicas: 0 }),
  InterpretComponent: () => undefined,
  InterpretDependency: () => [],
  ReviseReplica: (object) => object,
  Retain: (object) => object,
  InterpretStatus: (object) => objectAt(object, 'status'),
  InterpretHealth: (object) => standardFaultOf(object) === undefined,
  AggregateStatus: (object) => object,
};
