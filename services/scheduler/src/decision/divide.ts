import { type Shares, webster } from '@flotilla/base';
import { compareText, jsonEqual } from '@flotilla/base/json';
import type { TargetCluster } from '@flotilla/kinds/binding';
import type { Candidate, Shortfall } from './candidates.ts';
import { divideByRoom } from './divide-by-room.ts';
import { keepCopies } from './keep-copies.ts';
import type { Problem } from './problem.ts';
import { reachMinGroups } from './spread/min-groups.ts';

const isHeld = (shares: Shares, selected: readonly Candidate[]) =>
  selected.every(({ name, held = 0 }) => held === (shares.get(name) ?? 0));

function divideByWeight(
  selected: readonly Candidate[],
  { replicas, tiesDescend, wasDecided, isFresh }: Problem,
): Shares {
  const weighted = selected.filter(({ weight }) => weight > 0);
  const parties = weighted.length > 0 ? weighted : selected.map(({ name }) => ({ name, weight: 1 }));
  const shares = webster(replicas, parties, tiesDescend);
  if (!wasDecided || isFresh || isHeld(shares, selected)) return shares;
  // A template that is restored, or brought over from Karmada, has a new uid. That is no reason to move a replica.
  const reversed = webster(replicas, parties, !tiesDescend);
  return isHeld(reversed, selected) ? reversed : shares;
}

/**
 * Under a spread constraint, room decides which of several equal clusters are selected. That must not move replicas
 * between clusters that weigh the same.
 */
function isOnlyAnotherTieBreak(shares: Shares, selected: readonly Candidate[], problem: Problem): boolean {
  const { strategy, placement, isFresh, held } = problem;
  if (strategy !== 'StaticWeight' || !placement.spreadConstraints?.length || isFresh) return false;
  const weights = new Map(selected.map(({ name, weight }) => [name, weight]));
  const shapeOf = (some: Shares) =>
    [...some]
      .filter(([, share]) => share > 0)
      .map(([name, share]) => [weights.get(name), share].join())
      .sort();
  return jsonEqual(shapeOf(shares), shapeOf(held));
}

const byName = (targets: TargetCluster[]) => targets.sort((a, b) => compareText(a.name, b.name));

export function divide(selected: readonly Candidate[], problem: Problem): readonly TargetCluster[] | Shortfall {
  if (problem.form !== 'replicas') return byName(selected.map(({ name }) => ({ name })));
  // Scaled to zero, it stays where it is, so that its copies are not deleted.
  if (problem.replicas === 0) {
    return byName(selected.filter(({ held }) => held !== undefined).map(({ name }) => ({ name })));
  }
  const { strategy, replicas } = problem;
  if (strategy === 'Duplicated') return byName(selected.map(({ name }) => ({ name, replicas })));
  const shares = strategy === 'StaticWeight' ? divideByWeight(selected, problem) : divideByRoom(selected, problem);
  if ('shortfall' in shares) return shares;
  const spread = reachMinGroups(keepCopies(shares, selected, problem), selected, problem);
  const targets: TargetCluster[] = [];
  (isOnlyAnotherTieBreak(spread, selected, problem) ? problem.held : spread).forEach((share, name) => {
    if (share > 0) targets.push({ name, replicas: share });
  });
  return byName(targets);
}
