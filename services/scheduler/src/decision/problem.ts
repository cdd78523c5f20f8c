import {
  type Amounts,
  awaitsDecision,
  type Binding,
  type ClusterAffinity,
  fnv1a,
  isConditionTrue,
  isWorkload,
  parseAmounts,
  type Placement,
  type Strategy,
  strategyOf,
} from '@flotilla/model';

/** A binding, in the terms that the rules use. */
export interface Problem {
  readonly spec: Binding['spec'];
  readonly placement: Placement;
  readonly strategy: Strategy;
  readonly isWorkload: boolean;
  readonly replicas: number;
  readonly request: Amounts;
  /** The share on each cluster that it is on now, in the binding's order. */
  readonly held: ReadonlyMap<string, number>;
  /** Someone has asked for the replicas to be shared out from scratch. */
  readonly isFresh: boolean;
  /** It was placed as its spec now stands. */
  readonly isSettled: boolean;
  /** Half of all workloads break ties from the other end of the alphabet, so that odd replicas do not pile up. */
  readonly tiesDescend: boolean;
}

/** A problem under one affinity term: the term's own affinity, then those that it overflows to. */
export interface Attempt extends Problem {
  readonly tiers: readonly ClusterAffinity[];
}

export function problemOf(binding: Binding): Problem {
  const { spec, status } = binding;
  const { placement = {}, resource } = spec;
  return {
    spec,
    placement,
    strategy: strategyOf(placement),
    isWorkload: isWorkload(binding),
    replicas: spec.replicas ?? 0,
    request: parseAmounts(spec.replicaRequirements?.resourceRequest),
    held: new Map(spec.clusters?.map(({ name, replicas = 0 }) => [name, replicas])),
    // Times are in whole seconds, so a trigger in the second of the last decision may have come after it.
    isFresh: Date.parse(spec.rescheduleTriggeredAt ?? '') >= Date.parse(status?.lastScheduledTime ?? ''),
    isSettled: isConditionTrue(binding, 'Scheduled') && !awaitsDecision(binding),
    tiesDescend: Boolean(resource.uid) && fnv1a(resource.uid ?? '') % 2 === 1,
  };
}
