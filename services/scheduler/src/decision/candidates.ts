import { compareText } from '@flotilla/base/json';
import type { FleetState } from './fleet-state.ts';
import type { Member } from './fleet.ts';
import type { Problem } from './problem.ts';
import type { QuotaRoom } from './room/quota-headroom.ts';

/** A cluster that has passed the filters. */
export interface Candidate {
  readonly name: string;
  readonly weight: number;
  readonly groups: readonly (string | undefined)[];
  /** 0 for the affinity term itself, then its overflows. */
  readonly tier: number;
  /** The share that it has now, if the workload is there. */
  readonly held?: number;
  /** Infinite when there is nothing to place that takes room, or it has no bearing. */
  readonly room: number;
  /** Set if one of the member's ResourceQuotas leaves less room than its nodes do. */
  readonly quota?: QuotaRoom;
  /** Its room and what it holds. */
  readonly total: number;
}

/** Why the candidates cannot take the workload. */
export interface Shortfall {
  readonly shortfall: string;
  /** How many more replicas there is room for, if too little room is the cause. */
  readonly available?: number;
  /** There are too few clusters or groups, so no amount of room would help. */
  readonly lacksClusters?: boolean;
}

export function sum<T>(items: readonly T[], valueOf: (item: T) => number): number {
  let total = 0;
  for (const item of items) total += valueOf(item);
  return total;
}

const descending = (a: number, b: number) => (a === b ? 0 : a > b ? -1 : 1);

const byRank = (a: Candidate, b: Candidate) =>
  a.tier - b.tier ||
  descending(a.weight, b.weight) ||
  Number(b.held !== undefined) - Number(a.held !== undefined) ||
  descending(a.total, b.total);

/** With no state, room is not looked up. */
export function candidatesAmong(
  members: readonly Member[],
  problem: Problem,
  term: number,
  state?: FleetState,
): Candidate[] {
  const takesRoom = state && (problem.replicas > 0 || problem.form === 'components');
  const { weights, groups, tiers } = problem.profile;
  const { demand, underQuotas } = problem;
  return members.map(({ name, index }) => {
    const held = problem.held.get(name);
    const onNodes = takesRoom ? state.capacityOf(name).roomFor(demand) : Infinity;
    const inQuotas =
      takesRoom && underQuotas ? state.headroomOf(name, underQuotas.namespace)?.roomFor(underQuotas.demand) : undefined;
    const quota = inQuotas && inQuotas.room < onNodes ? inQuotas : undefined;
    const room = problem.full.includes(name) ? 0 : (quota?.room ?? onNodes);
    const tier = tiers[term]?.[index] ?? 0;
    return {
      name,
      weight: weights[index] ?? 0,
      groups: groups[index] ?? [],
      tier,
      held,
      room,
      quota,
      total: room + (held ?? 0),
    };
  });
}

/** The best first. Candidates come in name order, which settles what ties are left. */
export const ranking = (candidates: readonly Candidate[]): Candidate[] => candidates.toSorted(byRank);

/** Under the other strategies every candidate is selected, and its share does not depend on their order. */
export const goesByRank = ({ placement, strategy, form, isIndivisible }: Problem): boolean =>
  isIndivisible || strategy === 'Aggregated' || form === 'components' || Boolean(placement.spreadConstraints?.length);

/** The candidates as they will rank once they hold these shares. */
export const asHolding = (ranked: readonly Candidate[], shares: ReadonlyMap<string, number>): Candidate[] =>
  ranked
    .map((one) => {
      const held = shares.get(one.name);
      return { ...one, held, room: Math.max(one.total - (held ?? 0), 0), total: Math.max(one.total, held ?? 0) };
    })
    .sort((a, b) => byRank(a, b) || compareText(a.name, b.name));
