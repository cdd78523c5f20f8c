import type { Bounds, Range } from './bounds.ts';

export interface GroupRoom {
  /** Its clusters' totals, the greatest first. */
  readonly totals: readonly number[];
  readonly isRequired: boolean;
}

/**
 * The fewest groups, within `count`, from which clusters can be chosen that meet the bounds. It is exact, by dynamic
 * programming: for each number of groups in turn, the most room that each number of clusters gives among the first so
 * many groups. That takes at most groups × clusters × clusters allowed steps.
 */
export function fewestGroups<T extends GroupRoom>(
  groups: readonly T[],
  count: Range,
  { clusters, room }: Bounds,
): T[] | undefined {
  // With no maximum in reach, a group is taken whole, and counts past the minimum need not be told apart.
  const isCapped = clusters.max < groups.reduce((all, { totals }) => all + totals.length, 0);
  const width = (isCapped ? clusters.max : clusters.min) + 1;
  const newLayer = () => new Float64Array((groups.length + 1) * width).fill(-1);

  let fewer = newLayer();
  const firstRequired = groups.findIndex(({ isRequired }) => isRequired);
  for (let row = 0; row <= (firstRequired < 0 ? groups.length : firstRequired); row++) fewer[row * width] = 0;
  /** For each number of groups and each cell: 0 if the row's group is not used, or else 1 + the clusters without it. */
  const choices: Uint32Array[] = [];

  while (choices.length < Math.min(count.max, groups.length)) {
    const [best, choice] = [newLayer(), new Uint32Array(fewer.length)];
    for (const [row, { totals, isRequired }] of groups.entries()) {
      const [above, here] = [row * width, (row + 1) * width];
      if (!isRequired) best.copyWithin(here, above, here);
      for (let before = 0; before < width; before++) {
        let reached = fewer[above + before] ?? -1;
        for (let taken = 1; reached >= 0 && taken <= totals.length && (!isCapped || before + taken < width); taken++) {
          reached += totals[taken - 1] ?? 0;
          const cell = here + Math.min(before + taken, width - 1);
          if (reached <= (best[cell] ?? -1)) continue;
          best[cell] = reached;
          choice[cell] = before + 1;
        }
      }
    }
    choices.push(choice);
    fewer = best;
    const last = best.subarray(groups.length * width);
    const used = last.findLastIndex((reached, size) => size >= clusters.min && reached >= room);
    if (used >= 0 && choices.length >= count.min) return retrace(groups, choices, width, used);
  }
  return undefined;
}

function retrace<T>(groups: readonly T[], choices: Uint32Array[], width: number, clusters: number): T[] {
  let [left, size] = [choices.length, clusters];
  const chosen = [...groups.entries()].reverse().filter(([row]) => {
    const choice = choices[left - 1]?.[(row + 1) * width + size];
    if (choice) [left, size] = [left - 1, choice - 1];
    return Boolean(choice);
  });
  return chosen.map(([, group]) => group).reverse();
}
