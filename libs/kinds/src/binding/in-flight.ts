// The room that a binding takes before its clusters' summaries show it.
import type { Binding, Component, ReplicaRequirements } from './schema.ts';
import { isComposite, shareOf } from './shares.ts';

/** Replicas that a member has not reported this long after they were placed stop taking up its room. */
export const IN_FLIGHT_TIMEOUT_MS = 5 * 60_000;

/** So many pods that are alike. */
export interface PodGroup {
  readonly count: number;
  readonly request: ReplicaRequirements['resourceRequest'];
  readonly claim: ReplicaRequirements['nodeClaim'];
}

/** Room that is spoken for, with nothing that says by whom. */
export interface Reservation {
  readonly cluster: string;
  readonly units: number;
  readonly pods: readonly PodGroup[];
}

/** The pods of one unit of the workload: one replica, or one whole set of components. */
export function podSetsOf(binding: Binding): readonly Omit<Component, 'name'>[] {
  const { components = [] } = binding.spec;
  // A change that is held back must not hold up scaling or failover by what it would need.
  const replicaRequirements = binding.status?.provedRequirements ?? binding.spec.replicaRequirements;
  return isComposite(binding) ? components : [{ replicas: 1, replicaRequirements }];
}

/** The same, with only what they need of nodes. */
export const podsOf = (binding: Binding): PodGroup[] =>
  podSetsOf(binding).map(({ replicas = 0, replicaRequirements: needs }) => ({
    count: replicas,
    request: needs?.resourceRequest,
    claim: needs?.nodeClaim,
  }));

export const mayBeInFlight = ({ status }: Binding, now: number): boolean =>
  now < Date.parse(status?.lastScheduledTime ?? '') + IN_FLIGHT_TIMEOUT_MS && !status?.job?.outcome;

/** `accounted` has, by cluster, the units that its summary includes. */
export const unitsInFlight = (binding: Binding, accounted: ReadonlyMap<string, number>) =>
  (binding.spec.clusters ?? [])
    .map((target) => ({ cluster: target.name, units: shareOf(binding, target) - (accounted.get(target.name) ?? 0) }))
    .filter(({ units }) => units > 0);
