import { compareText, matchesAffinity } from '@flotilla/model';
import type { Member } from './fleet.ts';
import type { Attempt } from './problem.ts';
import { roomFor } from './room.ts';

/** A cluster that has passed the filters. */
export interface Candidate {
  readonly name: string;
  /** 0 for the affinity term itself, then its overflows. */
  readonly tier: number;
  /** The replicas that it has now, if the workload is there. */
  readonly held?: number;
  /** Infinite when there are no replicas to place. */
  readonly room: number;
  /** Its room and what it holds. */
  readonly total: number;
  /** By the placement's static weights. */
  readonly weight: number;
}

/** Why the candidates cannot take the replicas. */
export interface Shortfall {
  readonly shortfall: string;
}

export const sum = <T>(items: Iterable<T>, valueOf: (item: T) => number): number =>
  [...items].reduce((total, item) => total + valueOf(item), 0);

function staticWeightOf({ cluster }: Member, { placement, strategy }: Attempt): number {
  if (strategy !== 'StaticWeight') return 0;
  const rules = placement.replicaScheduling?.weightPreference?.staticWeightList ?? [];
  return rules.reduce(
    (most, { targetCluster, weight }) => (weight > most && matchesAffinity(cluster, targetCluster) ? weight : most),
    0,
  );
}

const descending = (a: number, b: number) => (a === b ? 0 : a > b ? -1 : 1);

const byRank = (a: Candidate, b: Candidate) =>
  a.tier - b.tier ||
  descending(a.weight, b.weight) ||
  Number(b.held !== undefined) - Number(a.held !== undefined) ||
  descending(a.total, b.total) ||
  compareText(a.name, b.name);

/** The best first. */
export function rankCandidates(members: readonly Member[], attempt: Attempt): Candidate[] {
  const candidates = members.map((member) => {
    const held = attempt.held.get(member.name);
    const room = attempt.replicas > 0 ? roomFor(attempt.request, member.free) : Infinity;
    const tier = attempt.tiers.findIndex((affinity) => matchesAffinity(member.cluster, affinity));
    return { name: member.name, tier, held, room, total: room + (held ?? 0), weight: staticWeightOf(member, attempt) };
  });
  return candidates.sort(byRank);
}
