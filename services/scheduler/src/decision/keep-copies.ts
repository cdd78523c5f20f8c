import type { Shares } from '@flotilla/base';
import { compareText } from '@flotilla/base/json';
import type { Candidate } from './candidates.ts';
import type { Problem } from './problem.ts';

/**
 * A copy that its member scales may be the busiest, whatever its share, and would be deleted with that share. So each keeps
 * one replica, from the largest share, while there are enough to go round.
 */
export function keepCopies(divided: Shares, selected: readonly Candidate[], problem: Problem): Shares {
  const { keepsCopies, isFresh, strategy, replicas } = problem;
  if (!keepsCopies || isFresh) return divided;
  const isWeighted = strategy === 'StaticWeight' && selected.some(({ weight }) => weight > 0);
  const holders = new Set(
    selected.filter(({ held, weight }) => held && (weight > 0 || !isWeighted)).map(({ name }) => name),
  );
  if (replicas < holders.size) return divided;

  const shares = new Map(divided);
  for (const name of [...holders].filter((one) => !divided.get(one))) {
    const [donor] = [...shares]
      .filter(([one, share]) => share > Number(holders.has(one)))
      .sort(([a, ofA], [b, ofB]) => ofB - ofA || compareText(a, b));
    if (donor) shares.set(donor[0], donor[1] - 1).set(name, 1);
  }
  return shares;
}
