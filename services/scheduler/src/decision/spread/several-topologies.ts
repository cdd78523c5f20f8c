// Several topology constraints at once. That is set cover, so the search is bounded: it may miss a selection on a large
// fleet, but what it returns breaks no constraint.
import type { Candidate } from '../candidates.ts';
import type { Bounds } from './bounds.ts';
import { fill, suffices } from './fill.ts';

/** A step looks at every candidate once. Small fleets get enough steps to try everything. */
const stepsFor = (candidates: number) => Math.max(250, 200_000 / candidates);

export function selectByTopologies(
  ranked: readonly Candidate[],
  bounds: Bounds,
  keepsHeld: boolean,
): Candidate[] | undefined {
  let steps = stepsFor(ranked.length);

  /** Seeds are the clusters that open the groups in use. Each step adds one, from those not yet tried. */
  function extend(seeds: readonly Candidate[], untried: readonly Candidate[]): Candidate[] | undefined {
    const constraints = bounds.groups.map((range, index) => ({
      ...range,
      index,
      open: new Set(seeds.map(({ groups }) => groups[index])),
    }));
    const slots = bounds.clusters.max - seeds.length;
    if (
      steps-- <= 0 ||
      constraints.some(({ open, min, max }) => open.size > max || min - open.size > slots) ||
      slots < 0
    ) {
      return undefined;
    }
    const openedBy = ({ groups }: Candidate) => constraints.filter(({ open, index }) => !open.has(groups[index]));

    if (constraints.every(({ open, min }) => open.size >= min)) {
      const selection = fill(
        seeds,
        ranked.filter((one) => openedBy(one).length === 0),
        bounds,
      );
      if (suffices(selection, bounds)) return selection;
    }
    // The clusters that meet the most minimums go first, and among those the ones that open the fewest other groups.
    const options = untried
      .map((one) => ({ one, opens: openedBy(one) }))
      .filter(({ opens }) => opens.length > 0 && opens.every(({ open, max }) => open.size < max))
      .map(({ one, opens }) => ({
        one,
        needed: opens.filter(({ open, min }) => open.size < min).length,
        opened: opens.length,
      }))
      .sort((a, b) => b.needed - a.needed || a.opened - b.opened)
      .map(({ one }) => one);
    const left = new Set(options);
    for (const seed of slots > 0 ? options : []) {
      left.delete(seed);
      const selection = extend(
        [...seeds, seed],
        untried.filter((one) => left.has(one)),
      );
      if (selection || steps <= 0) return selection;
    }
    return undefined;
  }

  return extend(keepsHeld ? ranked.filter(({ held }) => held !== undefined) : [], ranked);
}
