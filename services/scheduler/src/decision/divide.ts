import { compareText, type TargetCluster } from '@flotilla/model';
import type { Candidate, Shortfall } from './candidates.ts';
import { divideByRoom } from './divide-by-room.ts';
import type { Problem } from './problem.ts';
import { reachMinGroups } from './spread.ts';
import { type Shares, webster } from './webster.ts';

function sharesOf(selected: readonly Candidate[], problem: Problem): Shares | Shortfall {
  const { strategy, replicas, tiesDescend } = problem;
  switch (strategy) {
    case 'Duplicated':
      return new Map(selected.map(({ name }) => [name, replicas]));
    case 'StaticWeight': {
      const hasWeights = selected.some(({ weight }) => weight > 0);
      return webster(replicas, hasWeights ? selected : selected.map(({ name }) => ({ name, weight: 1 })), tiesDescend);
    }
    case 'DynamicWeight':
    case 'Aggregated':
      return divideByRoom(selected, problem);
  }
}

const byName = (targets: TargetCluster[]) => targets.sort((a, b) => compareText(a.name, b.name));

export function divide(selected: readonly Candidate[], problem: Problem): readonly TargetCluster[] | Shortfall {
  if (!problem.isWorkload) return byName(selected.map(({ name }) => ({ name })));
  // Scaled to zero, it stays where it is, so that its copies are not deleted.
  if (problem.replicas === 0) {
    return byName(selected.filter(({ held }) => held !== undefined).map(({ name }) => ({ name })));
  }
  const shares = sharesOf(selected, problem);
  if ('shortfall' in shares) return shares;
  const targets = [...reachMinGroups(shares, selected, problem)].map(([name, replicas]) => ({ name, replicas }));
  return byName(targets.filter(({ replicas }) => replicas > 0));
}
