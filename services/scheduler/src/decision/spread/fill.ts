import { type Candidate, sum } from '../candidates.ts';
import type { Bounds } from './bounds.ts';

export const roomIn = (candidates: readonly Candidate[]): number => sum(candidates, ({ total }) => total);

/**
 * Takes the seeds, and then the rest of the pool by rank for as many as are allowed. If that is too little room, it swaps
 * the worst-ranked, seeds apart, for roomier ones. The result has room if any selection with these seeds has.
 */
export function fill(seeds: readonly Candidate[], pool: readonly Candidate[], { clusters, room }: Bounds): Candidate[] {
  const seeded = new Set(seeds);
  const untaken = seeds.length > 0 ? pool.filter((one) => !seeded.has(one)) : [...pool];
  const taken = untaken.splice(0, clusters.max - seeds.length);
  let missing = room - roomIn(seeds) - roomIn(taken);
  for (const [place, current] of [...taken.entries()].reverse()) {
    if (missing <= 0) break;
    const roomiest = untaken.reduce((best, one) => (one.total > best.total ? one : best), current);
    if (roomiest === current) continue;
    untaken[untaken.indexOf(roomiest)] = current;
    taken[place] = roomiest;
    missing -= roomiest.total - current.total;
  }
  return [...seeds, ...taken];
}

/** Whether a selection has enough clusters and enough room. */
export const suffices = (selection: readonly Candidate[], { clusters, room }: Bounds): boolean =>
  selection.length >= clusters.min && roomIn(selection) >= room;
