// What a name that matches nothing may have been meant as.
import { distance } from 'fastest-levenshtein';

/** Whether one could be a typo for the other. */
export const isAlike = (a: string, b: string): boolean =>
  distance(a.toLowerCase(), b.toLowerCase()) <= Math.min(2, Math.floor(Math.max(a.length, b.length) / 3));

/** What was most likely meant. */
export const likeliest = (written: string, known: readonly string[]): string | undefined =>
  known.filter((one) => isAlike(one, written)).sort((a, b) => distance(a, written) - distance(b, written))[0];

export interface UnknownCluster {
  readonly name: string;
  readonly meant?: string;
}

/** The clusters that these affinities name, and that do not exist. */
export function unknownClustersIn(
  affinities: readonly ({ readonly clusterNames?: readonly string[] } | undefined)[],
  known: readonly string[],
): UnknownCluster[] {
  return [...new Set(affinities.flatMap((affinity) => affinity?.clusterNames ?? []))]
    .filter((name) => !known.includes(name))
    .map((name) => ({ name, meant: likeliest(name, known) }));
}
