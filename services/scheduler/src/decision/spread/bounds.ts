import { heedsRoom, type SpreadConstraint, spreadSubjectOf } from '@flotilla/kinds/placement';
import type { Candidate } from '../candidates.ts';
import type { Problem } from '../problem.ts';

export interface Range {
  readonly min: number;
  readonly max: number;
}

/** What a selection of clusters must meet. */
export interface Bounds {
  readonly clusters: Range;
  /** For each topology constraint, in the order of a candidate's `groups`. */
  readonly groups: readonly Range[];
  /** What the clusters' totals must add up to: 0 under a strategy that ignores room. */
  readonly room: number;
}

const rangeOf = ({ minGroups = 1, maxGroups = 0 }: SpreadConstraint = {}): Range => ({
  min: minGroups,
  max: maxGroups || Infinity,
});

export const boundsOf = ({ placement, topology, strategy, replicas }: Problem): Bounds => ({
  clusters: rangeOf(placement.spreadConstraints?.find((constraint) => spreadSubjectOf(constraint) === 'cluster')),
  groups: topology.map(rangeOf),
  room: heedsRoom(strategy) ? replicas : 0,
});

/** Whether these clusters make as many groups as every constraint asks for, and no more. */
export function isWithin(used: readonly Candidate[], { clusters, groups }: Bounds): boolean {
  const fits = (count: number, { min, max }: Range) => count >= min && count <= max;
  return (
    fits(used.length, clusters) &&
    groups.every((range, index) => fits(new Set(used.map((one) => one.groups[index])).size, range))
  );
}
