// The terms in which moves are planned.
import type { Binding } from '@flotilla/kinds/binding';
import type { Cluster } from '@flotilla/kinds/cluster';
import type { Work } from '@flotilla/kinds/work';
import type { KubeEvent } from '@flotilla/kube';
import type { FleetState } from '../decision/fleet-state.ts';

/** Durations are in milliseconds. */
export interface MoveSettings {
  /** Workloads a second, for the whole fleet. 0 stops them. */
  readonly resourceEvictionRate: number;
  /** The grace period of an eviction that has none of its own. */
  readonly gracefulEvictionTimeout: number;
  /** How long a replica may find no node before it is moved. */
  readonly unschedulableThreshold: number;
  /** Nothing is evicted while more than this part of the fleet looks down. */
  readonly unhealthyClusterThreshold: number;
}

export const DEFAULT_MOVE_SETTINGS: MoveSettings = {
  resourceEvictionRate: 0.5,
  gracefulEvictionTimeout: 600_000,
  unschedulableThreshold: 300_000,
  unhealthyClusterThreshold: 0.5,
};

/** All that is known about one binding besides itself. */
export interface MoveContext {
  readonly now: number;
  readonly settings: MoveSettings;
  readonly state: FleetState;
  readonly clusterNamed: (name: string) => Cluster | undefined;
  /** Its Works, by cluster. */
  readonly works: ReadonlyMap<string, Work>;
  readonly mostClustersAreDown: boolean;
}

/** Why something has not happened yet. */
export interface Wait {
  readonly reason: string;
  readonly message: string;
  /** When time alone will end it. */
  readonly until?: number;
}

/** The binding as it is to be, already decided. */
export interface BindingUpdate {
  readonly binding: Binding;
  readonly events: readonly KubeEvent[];
}

/** A change that takes replicas off a cluster, and so must wait for its turn. */
export interface Move extends BindingUpdate {
  /** What it is, for the message of its wait. */
  readonly cause: string;
  /** Nothing is broken, so it lets the others go first. */
  readonly canWait?: boolean;
}

/** What one reason for moving makes of a binding. */
export interface Finding {
  readonly move?: Move;
  readonly waits: readonly Wait[];
}
