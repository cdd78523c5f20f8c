import {
  APPLIED_PLACEMENT,
  awaitsDecision,
  own,
  type Binding,
  tiesDescendFor,
  isComposite,
  isConditionTrue,
  isDivisible,
  type Placement,
  shareOf,
  type SpreadConstraint,
  type Strategy,
  strategyOf,
} from '@flotilla/model';
import { topologyOf } from './profile.ts';
import { type Demand, demandOf } from './room/demand.ts';
import type { World } from './world.ts';

/** A binding, in the terms that the rules use. */
export interface Problem {
  readonly spec: Binding['spec'];
  /** `apiVersion/Kind`. */
  readonly api: string;
  readonly placement: Placement;
  readonly topology: readonly SpreadConstraint[];
  readonly strategy: Strategy;
  /** What is placed: replicas to share out, a set of components, or an object that takes no room. */
  readonly form: 'replicas' | 'components' | 'object';
  /** How many there are to share out. */
  readonly replicas: number;
  readonly demand: Demand;
  /** The share on each cluster that it is on now, in the binding's order. */
  readonly held: ReadonlyMap<string, number>;
  /** Where the others of its affinity group are, and those of its anti-affinity group. */
  readonly friends: ReadonlySet<string>;
  readonly rivals: ReadonlySet<string>;
  /** Someone has asked for the replicas to be shared out from scratch. */
  readonly isFresh: boolean;
  /** A scheduler, and not a client, gave it the clusters that it has. */
  readonly wasDecided: boolean;
  /** It was placed as its spec now stands. */
  readonly isSettled: boolean;
  /** Half of all workloads break ties from the other end of the alphabet, so that odd replicas do not pile up. */
  readonly tiesDescend: boolean;
}

export function problemOf(binding: Binding, world: World): Problem {
  const { spec, status } = binding;
  const { placement = {}, resource } = spec;
  const form = isDivisible(binding) ? 'replicas' : isComposite(binding) ? 'components' : 'object';
  return {
    spec,
    api: `${resource.apiVersion}/${resource.kind}`,
    placement,
    topology: topologyOf(placement),
    strategy: strategyOf(placement),
    form,
    replicas: form === 'replicas' ? (spec.replicas ?? 0) : 0,
    demand: demandOf(binding),
    held: new Map(spec.clusters?.map((target) => [target.name, shareOf(binding, target)])),
    friends: world.clustersOfPeers(binding, 'affinityGroup'),
    rivals: world.clustersOfPeers(binding, 'antiAffinityGroup'),
    // Times are in whole seconds, so a trigger in the second of the last decision may have come after it.
    isFresh: Date.parse(spec.rescheduleTriggeredAt ?? '') >= Date.parse(status?.lastScheduledTime ?? ''),
    wasDecided: own(binding.metadata.annotations, APPLIED_PLACEMENT) !== undefined,
    isSettled: isConditionTrue(binding, 'Scheduled') && !awaitsDecision(binding),
    tiesDescend: tiesDescendFor(resource.uid),
  };
}
