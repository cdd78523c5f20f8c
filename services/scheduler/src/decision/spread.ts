import { heedsRoom } from '@flotilla/model';
import { type Candidate, type Shortfall, sum } from './candidates.ts';
import type { Problem } from './problem.ts';
import type { Shares } from './webster.ts';

const constraintOf = ({ placement }: Problem) =>
  placement.spreadConstraints?.find(({ spreadByField }) => spreadByField === 'cluster');

/** Swaps the worst-ranked clusters for roomier ones, until there is room for every replica. */
function withEnoughRoom(taken: Candidate[], untaken: Candidate[], replicas: number): Candidate[] | Shortfall {
  const roomIn = () => sum(taken, ({ total }) => total);
  for (const [place, current] of [...taken.entries()].reverse()) {
    if (roomIn() >= replicas) break;
    const roomiest = untaken.reduce((best, one) => (one.total > best.total ? one : best), current);
    if (roomiest === current) continue;
    untaken[untaken.indexOf(roomiest)] = current;
    taken[place] = roomiest;
  }
  if (roomIn() >= replicas) return taken;
  return {
    shortfall: `The ${taken.length} cluster(s) that may be used have room for ${roomIn()} of ${replicas} replicas.`,
  };
}

/** Chooses the clusters that may get a share. */
export function select(ranked: readonly Candidate[], problem: Problem): readonly Candidate[] | Shortfall {
  const constraint = constraintOf(problem);
  if (!constraint) return ranked;
  const { minGroups = 1, maxGroups = 0 } = constraint;
  const weighted = ranked.filter(({ weight }) => weight > 0);
  const usable = weighted.length > 0 ? weighted : ranked;
  if (usable.length < minGroups) {
    return { shortfall: `Only ${usable.length} cluster(s) can be used, and minGroups is ${minGroups}.` };
  }
  const taken = usable.slice(0, maxGroups || undefined);
  return heedsRoom(problem.strategy) ? withEnoughRoom(taken, usable.slice(taken.length), problem.replicas) : taken;
}

/** Moves replicas from the largest shares to empty clusters until `minGroups` have some, or none can be spared. */
export function reachMinGroups(divided: Shares, selected: readonly Candidate[], problem: Problem): Shares {
  const shares = new Map(divided);
  const shareOf = ({ name }: Candidate) => shares.get(name) ?? 0;
  const empty = selected.filter((one) => shareOf(one) === 0);
  const missing = (constraintOf(problem)?.minGroups ?? 0) - (selected.length - empty.length);
  const receivers = empty.filter(({ total }) => total > 0 || !heedsRoom(problem.strategy));
  for (const receiver of receivers.slice(0, Math.max(missing, 0))) {
    const donor = selected.reduce((largest, one) => (shareOf(one) >= shareOf(largest) ? one : largest));
    if (shareOf(donor) < 2) break;
    shares.set(donor.name, shareOf(donor) - 1).set(receiver.name, 1);
  }
  return shares;
}
