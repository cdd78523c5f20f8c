import { heedsRoom } from '@flotilla/kinds/placement';
import type { Candidate, Shortfall } from './candidates.ts';
import type { Problem } from './problem.ts';

/** The one cluster for replicas that must stay together: the one that has them, or else the best that can take them all. */
export function selectOne(ranked: readonly Candidate[], problem: Problem): readonly Candidate[] | Shortfall {
  const { strategy, replicas, isFresh } = problem;
  const weighted = strategy === 'StaticWeight' ? ranked.filter(({ weight }) => weight > 0) : [];
  const able = (weighted.length > 0 ? weighted : ranked).filter(
    ({ total }) => !heedsRoom(strategy) || total >= replicas,
  );
  const chosen = able.find(({ held }) => held !== undefined && !isFresh) ?? able[0];
  return chosen
    ? [chosen]
    : { shortfall: `No cluster has room for all ${replicas} replicas, which cannot be divided.` };
}
