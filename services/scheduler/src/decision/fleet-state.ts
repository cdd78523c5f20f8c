import type { Binding } from '@flotilla/kinds/binding';
import type { Cluster } from '@flotilla/kinds/cluster';
import type { FederatedResourceQuota } from '@flotilla/kinds/quota';
import type { Amounts } from '@flotilla/kube/resources';
import { Fleet } from './fleet.ts';
import { Capacity } from './room/capacity.ts';
import type { QuotaHeadroom } from './room/quota-headroom.ts';

export type GroupRule = 'affinityGroup' | 'antiAffinityGroup';

/** A namespace's quotas, and what its bindings are charged. */
export interface NamespaceQuotas {
  readonly quotas: readonly FederatedResourceQuota[];
  readonly used: Amounts;
}

/** All that a decision knows besides its binding. */
export interface FleetState {
  readonly fleet: Fleet;
  now(): number;
  capacityOf(cluster: string): Capacity;
  /** Whether any member has a ResourceQuota in this namespace. */
  hasQuotas(namespace: string): boolean;
  headroomOf(cluster: string, namespace: string): QuotaHeadroom | undefined;
  /** The clusters that hold other bindings of this one's group. */
  clustersOfPeers(binding: Binding, rule: GroupRule): ReadonlySet<string>;
  /** Nothing if no quota is enforced on the binding. */
  quotasOver?(binding: Binding): NamespaceQuotas | undefined;
}

/** These clusters, with no quotas, nothing in flight to them and no other binding on them. */
export function fleetStateOf(clusters: readonly Cluster[], now = 0): FleetState {
  const capacities = new Map(clusters.map((cluster) => [cluster.metadata.name, Capacity.of(cluster)]));
  const nowhere = new Set<string>();
  return {
    fleet: new Fleet(clusters),
    now: () => now,
    capacityOf: (name) => capacities.get(name) as Capacity,
    hasQuotas: () => false,
    headroomOf: () => undefined,
    clustersOfPeers: () => nowhere,
  };
}
