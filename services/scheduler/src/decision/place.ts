import { jsonEqual, type TargetCluster } from '@flotilla/model';
import { asHolding, type Candidate, type Shortfall } from './candidates.ts';
import { divide } from './divide.ts';
import type { Problem } from './problem.ts';
import { select } from './spread/select.ts';

const MOST_ROUNDS = 4;

interface Placed {
  readonly selected: readonly Candidate[];
  readonly clusters: readonly TargetCluster[];
}

/** A set of components cannot be split, so it takes the tier that it is on, or else the first with room for it. */
function takingWholeSet(ranked: readonly Candidate[]): readonly Candidate[] | Shortfall {
  const roomy = ranked.filter(({ total }) => total > 0);
  const { tier } = roomy.find(({ held }) => held !== undefined) ?? roomy[0] ?? {};
  return roomy.length > 0
    ? roomy.filter((one) => one.tier === tier)
    : { shortfall: 'No cluster has room for one whole set of the components.' };
}

/** Whether something was selected and got no replica, in such a way that what takes its place next time could get one. */
function hasVacancy({ selected, clusters }: Placed, { topology, strategy }: Problem): boolean {
  if (strategy === 'StaticWeight') return clusters.length < selected.length;
  const names = new Set(clusters.map(({ name }) => name));
  const groupsAmong = (some: readonly Candidate[], index: number) =>
    new Set(some.map(({ groups }) => groups[index])).size;
  const used = selected.filter(({ name }) => names.has(name));
  return topology.some((_, index) => groupsAmong(used, index) < groupsAmong(selected, index));
}

/** Selects among the candidates, and divides among those selected. */
export function place(ranked: readonly Candidate[], problem: Problem, round = 1): Placed | Shortfall {
  const usable = problem.form === 'components' ? takingWholeSet(ranked) : ranked;
  const selected = 'shortfall' in usable ? usable : select(usable, problem);
  if ('shortfall' in selected) return selected;
  const clusters = divide(selected, problem);
  if ('shortfall' in clusters) return clusters;

  // What is empty is not held, so the next decision could choose another and move replicas to it. Make that one now.
  const placed = { selected, clusters };
  if (problem.topology.length === 0 || round === MOST_ROUNDS || !hasVacancy(placed, problem)) return placed;
  const held = new Map(clusters.map(({ name, replicas = 0 }) => [name, replicas]));
  if (jsonEqual([...held], [...problem.held])) return placed;
  const next = place(asHolding(ranked, held), { ...problem, held, isFresh: false }, round + 1);
  return 'shortfall' in next ? placed : next;
}
