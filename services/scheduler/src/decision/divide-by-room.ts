// Aggregated and dynamic weight: the two strategies that go by what the clusters can take.
import { type Shares, webster, type Weighted } from '@flotilla/base';
import { type Candidate, type Shortfall, sum } from './candidates.ts';
import type { Problem } from './problem.ts';

const notEnough = (available: number): Shortfall => ({
  shortfall: `Clusters available replicas ${available} are not enough to schedule.`,
  available,
});

/** Aggregated takes the fewest parties that will do: those that are preferred, and then the heaviest. */
function shareOut(
  seats: number,
  parties: readonly Weighted[],
  { strategy, tiesDescend }: Problem,
  preferred?: Shares,
): Shares | Shortfall {
  const available = sum(parties, ({ weight }) => weight);
  if (available < seats) return notEnough(available);
  if (strategy !== 'Aggregated') return webster(seats, parties, tiesDescend);
  const heaviestFirst = (isPreferred: boolean) =>
    parties.filter(({ name }) => Boolean(preferred?.get(name)) === isPreferred).sort((a, b) => b.weight - a.weight);
  const ordered = heaviestFirst(true).concat(heaviestFirst(false));
  let covered = 0;
  const fewest = ordered.findIndex(({ weight }) => (covered += weight) >= seats) + 1;
  return webster(seats, ordered.slice(0, fewest), tiesDescend);
}

/** Moves as little as it can. Replicas on a cluster that is no longer selected are not kept, and so are placed again. */
function divideTier(replicas: number, selected: readonly Candidate[], problem: Problem): Shares | Shortfall {
  const weighing = (measure: 'total' | 'room') => selected.map((one) => ({ name: one.name, weight: one[measure] }));
  if (problem.isFresh) return shareOut(replicas, weighing('total'), problem);
  const holders = new Set(selected.filter(({ held }) => held !== undefined).map(({ name }) => name));
  const kept = new Map([...problem.held].filter(([name]) => holders.has(name)));
  const missing = replicas - sum([...kept.values()], Number);
  if (missing === 0) return kept;
  if (missing < 0) {
    return shareOut(
      replicas,
      [...kept].map(([name, weight]) => ({ name, weight })),
      problem,
    );
  }

  const added = shareOut(missing, weighing('room'), problem, kept);
  if ('shortfall' in added || kept.size === 0) return added;
  added.forEach((share, name) => kept.set(name, (kept.get(name) ?? 0) + share));
  return kept;
}

export function divideByRoom(selected: readonly Candidate[], problem: Problem): Shares | Shortfall {
  const { replicas } = problem;
  if (selected.every(({ tier }) => tier === selected[0]?.tier)) return divideTier(replicas, selected, problem);

  const tiers = [...new Set(selected.map(({ tier }) => tier))].sort((a, b) => a - b);
  const shares = new Map<string, number>();
  let left = replicas;
  for (const tier of tiers) {
    const members = selected.filter((one) => one.tier === tier);
    const portion = Math.min(
      left,
      sum(members, ({ total }) => total),
    );
    const divided = divideTier(portion, members, problem);
    if ('shortfall' in divided) return divided;
    for (const [name, share] of divided) shares.set(name, share);
    left -= portion;
  }
  return left > 0 ? notEnough(replicas - left) : shares;
}
