import { firstFew } from '@flotilla/base';

/** The most severe first. Unknown means that it could not be checked, which is never taken for Passed. */
export const CHECK_STATES = ['Failed', 'Warning', 'Unknown', 'Passed'] as const;
export type CheckState = (typeof CHECK_STATES)[number];

export interface Finding {
  readonly state: CheckState;
  /** One word, for programs. */
  readonly reason: string;
  readonly message: string;
  /** What to do. Commands are in backticks. */
  readonly advice?: string;
  /** All that it is about, of which the message names only a few. */
  readonly clusters?: string[];
}

const MAX_NAMES_SHOWN = 5;

const finding =
  (state: CheckState) =>
  (reason: string, message: string, advice: string): Finding => ({ state, reason, message, advice });

export const failed = finding('Failed');
export const warning = finding('Warning');
export const unknown = finding('Unknown');
export const passed = (message: string): Finding => ({ state: 'Passed', reason: 'Passed', message });

export const mostSevere = (items: readonly { readonly state: CheckState }[]): CheckState =>
  CHECK_STATES.find((state) => items.some((item) => item.state === state)) ?? 'Passed';

/** What was found, or else that all is well. */
export function orPassed(candidates: readonly (Finding | false | undefined)[], message: string): Finding[] {
  const found = candidates.filter((one) => typeof one === 'object');
  return found.length > 0 ? found : [passed(message)];
}

/** Clusters with the same finding share it, so that one cause in a large fleet is one line. */
export function byCluster<Cluster extends { readonly name: string }>(
  clusters: readonly Cluster[],
  check: (cluster: Cluster) => readonly (Finding | false | undefined)[],
): Finding[] {
  const groups = new Map<string, { found: Finding; names: string[] }>();
  for (const cluster of clusters) {
    for (const found of check(cluster).filter((one) => typeof one === 'object')) {
      const key = [found.message, found.advice].join();
      const group = groups.get(key) ?? { found, names: [] };
      group.names.push(cluster.name);
      groups.set(key, group);
    }
  }
  return [...groups.values()].map(({ found, names }) => ({
    ...found,
    message: `${firstFew(names, MAX_NAMES_SHOWN)}: ${found.message}`,
    advice: names.length === 1 ? found.advice?.replaceAll('NAME', names.join()) : found.advice,
    clusters: names,
  }));
}
