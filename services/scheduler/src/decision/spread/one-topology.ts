// One topology constraint, with the cluster constraint. If a selection exists, this finds one.
import { groupBy } from '@flotilla/base';
import { type Candidate, sum } from '../candidates.ts';
import type { Bounds, Range } from './bounds.ts';
import { fewestGroups, type GroupRoom } from './fewest-groups.ts';
import { fill, suffices } from './fill.ts';

interface Group extends GroupRoom {
  readonly name: string | undefined;
  readonly best: Candidate;
  readonly roomiest: Candidate;
  readonly room: number;
}

/** Those that are required first, and then by the rank of their best cluster. */
function groupsOf(ranked: readonly Candidate[], bounds: Bounds, keepsHeld: boolean): Group[] {
  const byName = groupBy(ranked, (one) => one.groups[0]);
  const groups = [...byName].map(([name, members]) => {
    const totals = members.map(({ total }) => (bounds.room > 0 ? total : 0)).sort((a, b) => b - a);
    return {
      name,
      totals,
      best: members[0],
      roomiest: members.reduce((most, one) => (one.total > most.total ? one : most)),
      room: sum(totals.slice(0, bounds.clusters.max), Number),
      isRequired: keepsHeld && members.some(({ held }) => held !== undefined),
    };
  });
  return groups.sort((a, b) => Number(b.isRequired) - Number(a.isRequired));
}

/** The best selection that uses exactly these groups, if any does. */
function selectionIn(groups: readonly Group[], ranked: readonly Candidate[], bounds: Bounds): Candidate[] | undefined {
  const names = new Set(groups.map(({ name }) => name));
  const pool = ranked.filter((one) => names.has(one.groups[0]));
  for (const seed of ['best', 'roomiest'] as const) {
    const selection = fill(
      groups.map((group) => group[seed]),
      pool,
      bounds,
    );
    if (suffices(selection, bounds)) return selection;
  }
  return undefined;
}

const greatestFirst = (groups: readonly Group[], measure: (group: Group) => number) =>
  groups.toSorted((a, b) => Number(b.isRequired) - Number(a.isRequired) || measure(b) - measure(a));

/** How many groups it takes for a measure to add up to what is wanted. */
function groupsToReach(wanted: number, groups: readonly Group[], measure: (group: Group) => number): number {
  let reached = 0;
  return greatestFirst(groups, measure).findIndex((group) => (reached += measure(group)) >= wanted) + 1 || Infinity;
}

/** Moves from the best-ranked groups towards some that are known to do, giving up the worst-ranked first, until it works. */
function closestTo(preferred: readonly Group[], known: readonly Group[], works: (groups: Group[]) => boolean): Group[] {
  const leaving = preferred.filter((group) => !known.includes(group)).reverse();
  const joining = greatestFirst(
    known.filter((group) => !preferred.includes(group)),
    ({ room }) => room,
  );
  const after = (swaps: number) => {
    const gone = new Set(leaving.slice(0, swaps));
    return [...preferred.filter((group) => !gone.has(group)), ...joining.slice(0, swaps)];
  };
  let [tooFew, enough] = [-1, leaving.length];
  while (enough - tooFew > 1) {
    const middle = (tooFew + enough) >> 1;
    if (works(after(middle))) enough = middle;
    else tooFew = middle;
  }
  return after(enough);
}

/** Uses the fewest groups, and then goes by rank. With `keepsHeld`, those that hold the workload are among them. */
export function selectByTopology(
  ranked: readonly Candidate[],
  range: Range,
  bounds: Bounds,
  keepsHeld: boolean,
): Candidate[] | undefined {
  const groups = groupsOf(ranked, bounds, keepsHeld);
  const min = Math.max(
    range.min,
    groups.filter(({ isRequired }) => isRequired).length,
    groupsToReach(bounds.room, groups, ({ room }) => room),
    groupsToReach(bounds.clusters.min, groups, ({ totals }) => totals.length),
  );
  const max = Math.min(range.max, bounds.clusters.max, groups.length);
  if (min > max) return undefined;
  const byRank = selectionIn(groups.slice(0, min), ranked, bounds);
  if (byRank) return byRank;

  // No selection has fewer groups than `min`, so if the roomiest so many will do, the exact search is not needed.
  const works = (some: readonly Group[]) => selectionIn(some, ranked, bounds) !== undefined;
  const roomiest = greatestFirst(groups, ({ room }) => room).slice(0, min);
  const known = works(roomiest) ? roomiest : fewestGroups(groups, { min, max }, bounds);
  return known && selectionIn(closestTo(groups.slice(0, known.length), known, works), ranked, bounds);
}
