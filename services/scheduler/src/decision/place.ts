import { jsonEqual } from '@flotilla/base/json';
import type { TargetCluster } from '@flotilla/kinds/binding';
import { heedsRoom } from '@flotilla/kinds/placement';
import { asHolding, type Candidate, type Shortfall, sum } from './candidates.ts';
import { divide } from './divide.ts';
import type { Problem } from './problem.ts';
import { selectOne } from './select-one.ts';
import { boundsOf, isWithin } from './spread/bounds.ts';
import { select } from './spread/select.ts';

const MAX_ROUNDS = 4;

interface Placed {
  readonly selected: readonly Candidate[];
  readonly clusters: readonly TargetCluster[];
}

/** A set of components cannot be split. It keeps to the tiers that it is on, or the first with room, and adds more as needed. */
function selectForWholeSet(ranked: readonly Candidate[], problem: Problem): readonly Candidate[] | Shortfall {
  const roomy = ranked.filter(({ total }) => total > 0);
  const inUse = new Set(roomy.filter(({ held }) => held !== undefined).map(({ tier }) => tier));
  const tiers = [...new Set([...inUse, ...roomy.map(({ tier }) => tier)])];
  let selected: readonly Candidate[] | Shortfall = {
    shortfall: 'No cluster has room for one whole set of the components.',
  };
  for (let count = Math.max(inUse.size, 1); count <= tiers.length && 'shortfall' in selected; count++) {
    selected = select(
      roomy.filter(({ tier }) => tiers.indexOf(tier) < count),
      problem,
    );
  }
  return selected;
}

/** The placement as it is, if it was chosen by room and is still sound. Room has changed since, but that moves nothing. */
function currentPlacement(ranked: readonly Candidate[], problem: Problem): Placed | undefined {
  const { isSettled, isFresh, strategy, replicas, spec } = problem;
  if (!isSettled || isFresh || !heedsRoom(strategy) || replicas === 0) return undefined;
  const selected = ranked.filter(({ held }) => held);
  const isSound =
    selected.length === spec.clusters?.length &&
    sum(selected, ({ held = 0 }) => held) === replicas &&
    isWithin(selected, boundsOf(problem));
  return isSound ? { selected, clusters: spec.clusters ?? [] } : undefined;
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

function placeOnOne(ranked: readonly Candidate[], problem: Problem): Placed | Shortfall {
  const selected = selectOne(ranked, problem);
  if ('shortfall' in selected) return selected;
  return { selected, clusters: selected.map(({ name }) => ({ name, replicas: problem.replicas || undefined })) };
}

/** Selects among the candidates, and divides among those selected. */
export function place(ranked: readonly Candidate[], problem: Problem, round = 1): Placed | Shortfall {
  if (problem.isIndivisible) return placeOnOne(ranked, problem);
  const kept = round === 1 && currentPlacement(ranked, problem);
  if (kept) return kept;
  const selected = problem.form === 'components' ? selectForWholeSet(ranked, problem) : select(ranked, problem);
  if ('shortfall' in selected) return selected;
  const clusters = divide(selected, problem);
  if ('shortfall' in clusters) return clusters;

  // What is empty is not held, so the next decision could choose another and move replicas to it. Make that one now.
  const placed = { selected, clusters };
  if (problem.topology.length === 0 || round === MAX_ROUNDS || !hasVacancy(placed, problem)) return placed;
  const held = new Map(clusters.map(({ name, replicas = 0 }) => [name, replicas]));
  if (jsonEqual([...held], [...problem.held])) return placed;
  const next = place(asHolding(ranked, held), { ...problem, held, isFresh: false }, round + 1);
  return 'shortfall' in next ? placed : next;
}
