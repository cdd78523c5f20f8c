import { type Shares, webster, type Weighted } from '@flotilla/model';
// Aggregated and dynamic weight: the two strategies that go by what the clusters can take.
import { type Candidate, type Shortfall, sum } from './candidates.ts';
import type { Problem } from './problem.ts';

const notEnough = (available: number): Shortfall => ({
  shortfall: `Clusters available replicas ${available} are not enough to schedule.`,
});

const heaviestFirst = (parties: readonly Weighted[]) => parties.toSorted((a, b) => b.weight - a.weight);

function shareOut(seats: number, parties: readonly Weighted[], { strategy, tiesDescend }: Problem): Shares | Shortfall {
  const available = sum(parties, ({ weight }) => weight);
  if (available < seats) return notEnough(available);
  let covered = 0;
  const fewest = parties.findIndex(({ weight }) => (covered += weight) >= seats) + 1;
  return webster(seats, strategy === 'Aggregated' ? parties.slice(0, fewest) : parties, tiesDescend);
}

function keptOn(selected: readonly Candidate[], { held }: Problem): Shares {
  const names = new Set(selected.map(({ name }) => name));
  return new Map([...held].filter(([name]) => names.has(name)));
}

/** Moves as little as it can. Replicas on a cluster that is no longer selected are not kept, and so are placed again. */
function divideTier(replicas: number, selected: readonly Candidate[], problem: Problem): Shares | Shortfall {
  if (problem.isFresh) {
    return shareOut(replicas, heaviestFirst(selected.map(({ name, total }) => ({ name, weight: total }))), problem);
  }
  const kept = keptOn(selected, problem);
  const missing = replicas - sum(kept.values(), Number);
  if (missing === 0) return kept;
  if (missing < 0) {
    return shareOut(replicas, heaviestFirst([...kept].map(([name, weight]) => ({ name, weight }))), problem);
  }

  const isInUse = ({ name }: Weighted) => Number((kept.get(name) ?? 0) > 0);
  const byRoom = heaviestFirst(selected.map(({ name, room }) => ({ name, weight: room })));
  const added = shareOut(
    missing,
    byRoom.toSorted((a, b) => isInUse(b) - isInUse(a)),
    problem,
  );
  if ('shortfall' in added) return added;
  return new Map(selected.map(({ name }) => [name, (kept.get(name) ?? 0) + (added.get(name) ?? 0)]));
}

export function divideByRoom(selected: readonly Candidate[], problem: Problem): Shares | Shortfall {
  const { replicas } = problem;
  const tiers = [...new Set(selected.map(({ tier }) => tier))].sort((a, b) => a - b);
  if (tiers.length === 1) return divideTier(replicas, selected, problem);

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
