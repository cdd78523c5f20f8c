import { spreadSubjectOf } from '@flotilla/kinds/placement';
import type { Candidate, Shortfall } from '../candidates.ts';
import type { Problem } from '../problem.ts';
import { type Bounds, boundsOf } from './bounds.ts';
import { fill, roomIn, suffices } from './fill.ts';
import { selectByTopology } from './one-topology.ts';
import { selectByTopologies } from './several-topologies.ts';

/** What would rule every selection out, even if each constraint stood alone. */
function whyImpossible(
  usable: readonly Candidate[],
  byRank: readonly Candidate[],
  { topology }: Problem,
  bounds: Bounds,
): Shortfall | undefined {
  const tooFew = (shortfall: string) => ({ shortfall, lacksClusters: true });
  if (usable.length < bounds.clusters.min) {
    return tooFew(`Only ${usable.length} cluster(s) can be used, and minGroups is ${bounds.clusters.min}.`);
  }
  for (const [index, constraint] of topology.entries()) {
    const [available, { minGroups = 1 }] = [new Set(usable.map(({ groups }) => groups[index])).size, constraint];
    if (available >= minGroups) continue;
    return tooFew(
      `The clusters that can be used are in ${available} group(s) by ${spreadSubjectOf(constraint)}, and minGroups is ${minGroups}.`,
    );
  }
  if (roomIn(byRank) >= bounds.room) return undefined;
  return {
    shortfall: `The ${byRank.length} cluster(s) that may be used have room for ${roomIn(byRank)} of ${bounds.room} replicas.`,
  };
}

function searchAmong(ranked: readonly Candidate[], bounds: Bounds, keepsHeld: boolean): Candidate[] | undefined {
  const [range, ...others] = bounds.groups;
  if (others.length > 0) return selectByTopologies(ranked, bounds, keepsHeld);
  if (range) return selectByTopology(ranked, range, bounds, keepsHeld);
  const selection = fill([], ranked, bounds);
  return suffices(selection, bounds) ? selection : undefined;
}

/** Keeps the clusters that hold the workload if it can. A full cluster can stand for its group, but is a last resort. */
function search(usable: readonly Candidate[], bounds: Bounds): Candidate[] | undefined {
  const roomy = usable.filter(({ total }) => total > 0 || bounds.room === 0);
  for (const keepsHeld of usable.some(({ held }) => held !== undefined) ? [true, false] : [false]) {
    for (const among of roomy.length < usable.length ? [roomy, usable] : [usable]) {
      const found = searchAmong(among, bounds, keepsHeld);
      if (found) return found;
    }
  }
  return undefined;
}

function inOrderOf(ranked: readonly Candidate[], some: readonly Candidate[]): Candidate[] {
  const wanted = new Set(some);
  return ranked.filter((one) => wanted.has(one));
}

/** Chooses the clusters that may get a share. */
export function select(ranked: readonly Candidate[], problem: Problem): readonly Candidate[] | Shortfall {
  if (!problem.placement.spreadConstraints?.length) return ranked;
  const bounds = boundsOf(problem);
  const weighted = ranked.filter(({ weight }) => weight > 0);
  const usable = weighted.length > 0 ? weighted : ranked;
  const byRank = fill([], usable, bounds);
  const shortfall = whyImpossible(usable, byRank, problem, bounds);
  if (shortfall) return shortfall;

  const found = search(usable, bounds);
  if (found) return bounds.groups.length > 0 ? inOrderOf(usable, found) : found;
  const withRoom = bounds.room > 0 ? ` and has room for ${bounds.room} replicas` : '';
  return { shortfall: `No choice of clusters was found that meets the spread constraints together${withRoom}.` };
}
