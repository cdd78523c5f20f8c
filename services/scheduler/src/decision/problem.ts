import { tiesDescendFor } from '@flotilla/base';
import { own, stringifyJson } from '@flotilla/base/json';
import {
  APPLIED_PLACEMENT,
  awaitsDecision,
  type Binding,
  type Displacement,
  isComposite,
  isDivisible,
  isPlaced,
  isScaledByMembers,
  shareOf,
  unprovedClustersOf,
} from '@flotilla/kinds/binding';
import {
  failbackDelayOf,
  type Placement,
  type SpreadConstraint,
  type Strategy,
  strategyOf,
} from '@flotilla/kinds/placement';
import type { FleetState } from './fleet-state.ts';
import { type Profile, profileOf, topologyOf } from './profile.ts';
import { type Demand, demandOf } from './room/demand.ts';
import { podNamespaceOf, type QuotaDemand, quotaDemandOf } from './room/quota-demand.ts';

/** A binding, in the terms that the rules use. */
export interface Problem {
  readonly spec: Binding['spec'];
  readonly profile: Profile;
  readonly placement: Placement;
  readonly topology: readonly SpreadConstraint[];
  readonly strategy: Strategy;
  /** What is placed: replicas to share out, a set of components, or an object that takes no room. */
  readonly form: 'replicas' | 'components' | 'object';
  /** How many there are to share out. */
  readonly replicas: number;
  /** They would be shared out, but must all go to one cluster. */
  readonly isIndivisible: boolean;
  readonly demand: Demand;
  /** Only if some member has a ResourceQuota where its pods run. */
  readonly underQuotas?: { readonly namespace: string; readonly demand: QuotaDemand };
  /** The share on each cluster that it is on now, in the binding's order. */
  readonly held: ReadonlyMap<string, number>;
  /** Where the others of its affinity group are, and those of its anti-affinity group. */
  readonly affinityClusters: ReadonlySet<string>;
  readonly antiAffinityClusters: ReadonlySet<string>;
  /** Someone has asked for the replicas to be shared out from scratch. */
  readonly isFresh: boolean;
  /** Its copies are scaled on their members, and its placement has not been edited. */
  readonly keepsCopies: boolean;
  /** A scheduler, and not a client, gave it the clusters that it has. */
  readonly wasDecided: boolean;
  /** It was placed as its spec now stands. */
  readonly isSettled: boolean;
  /** Half of all workloads break ties from the other end of the alphabet, so that odd replicas do not pile up. */
  readonly tiesDescend: boolean;
  readonly now: number;
  /** The clusters that it was moved off, and that still count. */
  readonly displacedFrom: readonly Displacement[];
  /** Clusters that are used only if it cannot be placed without them. */
  readonly avoided: readonly string[];
  /** Clusters that get no more of it, whatever room they report, unless it cannot be placed otherwise. */
  readonly full: readonly string[];
  /** The move is voluntary: the clusters of this binding keep their shares until those that gain are healthy. */
  readonly handoverFrom?: Binding;
}

/** What a move asks of a decision, in place of what the binding does. */
export type MoveConstraints = Partial<Pick<Problem, 'isFresh' | 'avoided' | 'full' | 'handoverFrom'>>;

const hasAppliedPlacement = ({ metadata, spec }: Binding) =>
  own(metadata.annotations, APPLIED_PLACEMENT) === stringifyJson(spec.placement);

/** It keeps off a cluster where it has failed until it is edited, and with failback off each until that returns it. */
function memoryOf(binding: Binding, isFresh: boolean): Pick<Problem, 'displacedFrom' | 'avoided'> {
  const all = binding.status?.displacedFrom;
  if (!all || isFresh || !hasAppliedPlacement(binding)) return { displacedFrom: [], avoided: [] };
  const displacedFrom = awaitsDecision(binding) ? all.map((one) => ({ ...one, failed: undefined })) : all;
  const avoided = failbackDelayOf(binding) === undefined ? displacedFrom.filter(({ failed }) => failed) : displacedFrom;
  return { displacedFrom, avoided: avoided.map(({ cluster }) => cluster) };
}

export function problemOf(binding: Binding, state: FleetState, constraints?: MoveConstraints): Problem {
  const { spec, status } = binding;
  const { placement = {}, resource } = spec;
  const form = isDivisible(binding) ? 'replicas' : isComposite(binding) ? 'components' : 'object';
  // Times are in whole seconds, so a trigger in the second of the last decision may have come after it.
  const trigger = spec.rescheduleTriggeredAt;
  const isFresh = trigger !== undefined && Date.parse(trigger) >= Date.parse(status?.lastScheduledTime ?? '');
  const { displacedFrom, avoided } = memoryOf(binding, isFresh);
  const namespace = podNamespaceOf(binding);
  return {
    spec,
    profile: profileOf(binding, state.fleet),
    placement,
    topology: topologyOf(placement),
    strategy: strategyOf(placement),
    form,
    replicas: form === 'replicas' ? (spec.replicas ?? 0) : 0,
    isIndivisible: spec.indivisible === true && strategyOf(placement) !== 'Duplicated',
    demand: demandOf(binding),
    underQuotas: namespace && state.hasQuotas(namespace) ? { namespace, demand: quotaDemandOf(binding) } : undefined,
    held: new Map(spec.clusters?.map((target) => [target.name, shareOf(binding, target)])),
    affinityClusters: state.clustersOfPeers(binding, 'affinityGroup'),
    antiAffinityClusters: state.clustersOfPeers(binding, 'antiAffinityGroup'),
    isFresh: constraints?.isFresh ?? isFresh,
    keepsCopies: isScaledByMembers(binding) && hasAppliedPlacement(binding),
    wasDecided: own(binding.metadata.annotations, APPLIED_PLACEMENT) !== undefined,
    isSettled: isPlaced(binding) && !awaitsDecision(binding),
    tiesDescend: tiesDescendFor(resource.uid),
    now: state.now(),
    displacedFrom,
    avoided: constraints?.avoided ?? avoided,
    full: constraints?.full ?? unprovedClustersOf(binding),
    handoverFrom: constraints?.handoverFrom,
  };
}
