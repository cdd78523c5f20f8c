import { compareText, jsonEqual, type TargetCluster, type Shares, webster } from '@flotilla/model';
import type { Candidate, Shortfall } from './candidates.ts';
import { divideByRoom } from './divide-by-room.ts';
import type { Problem } from './problem.ts';
import { reachMinGroups } from './spread/min-groups.ts';

const isHeld = (shares: Shares, { held }: Problem) =>
  [...shares].every(([name, share]) => (held.get(name) ?? 0) === share);

function sharesOf(selected: readonly Candidate[], problem: Problem): Shares | Shortfall {
  const { strategy, replicas, tiesDescend } = problem;
  switch (strategy) {
    case 'Duplicated':
      return new Map(selected.map(({ name }) => [name, replicas]));
    case 'StaticWeight': {
      const hasWeights = selected.some(({ weight }) => weight > 0);
      const parties = hasWeights ? selected : selected.map(({ name }) => ({ name, weight: 1 }));
      const shares = webster(replicas, parties, tiesDescend);
      if (!problem.wasDecided || problem.isFresh || isHeld(shares, problem)) return shares;
      // A template that is restored, or brought over from Karmada, has a new uid. That is no reason to move a replica.
      const reversed = webster(replicas, parties, !tiesDescend);
      return isHeld(reversed, problem) ? reversed : shares;
    }
    case 'DynamicWeight':
    case 'Aggregated':
      return divideByRoom(selected, problem);
  }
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
  const shares = sharesOf(selected, problem);
  if ('shortfall' in shares) return shares;
  const spread = reachMinGroups(shares, selected, problem);
  const targets = [...(isOnlyAnotherTieBreak(spread, selected, problem) ? problem.held : spread)].map(
    ([name, replicas]) => ({ name, replicas }),
  );
  return byName(targets.filter(({ replicas }) => replicas > 0));
}
