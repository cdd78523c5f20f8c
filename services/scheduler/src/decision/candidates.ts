import { compareText } from '@flotilla/model';
import type { Member } from './fleet.ts';
import type { Problem } from './problem.ts';
import type { World } from './world.ts';

/** A cluster that has passed the filters. */
export interface Candidate extends Pick<Member, 'name' | 'weight' | 'groups'> {
  /** 0 for the affinity term itself, then its overflows. */
  readonly tier: number;
  /** The share that it has now, if the workload is there. */
  readonly held?: number;
  /** Infinite when there is nothing to place that takes room. */
  readonly room: number;
  /** Its room and what it holds. */
  readonly total: number;
}

/** Why the candidates cannot take the workload. */
export interface Shortfall {
  readonly shortfall: string;
}

export function sum<T>(items: Iterable<T>, valueOf: (item: T) => number): number {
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

/** The best first. Members come in name order, which settles what ties are left. */
export function rankCandidates(members: readonly Member[], problem: Problem, term: number, world: World): Candidate[] {
  const takesRoom = problem.replicas > 0 || problem.form === 'components';
  const candidates = members.map(({ name, tiers, weight, groups }) => {
    const held = problem.held.get(name);
    const reported = takesRoom ? world.capacityOf(name).roomFor(problem.demand) : Infinity;
    const room = problem.full.includes(name) ? 0 : reported;
    return { name, weight, groups, tier: tiers[term] ?? 0, held, room, total: room + (held ?? 0) };
  });
  return candidates.sort(byRank);
}

/** The candidates as they will rank once they hold these shares. */
export const asHolding = (ranked: readonly Candidate[], shares: ReadonlyMap<string, number>): Candidate[] =>
  ranked
    .map((one) => {
      const held = shares.get(one.name);
      return { ...one, held, room: Math.max(one.total - (held ?? 0), 0), total: Math.max(one.total, held ?? 0) };
    })
    .sort((a, b) => byRank(a, b) || compareText(a.name, b.name));
