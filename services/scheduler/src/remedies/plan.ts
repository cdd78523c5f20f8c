import { compareText, unlessEmpty } from '@flotilla/base/json';
import type { Cluster } from '@flotilla/kinds/cluster';
import { type Remedy, remedyApplies } from '@flotilla/kinds/remedy';

/** The sorted set of the actions of the Remedies that apply to the cluster, or nothing. */
export function remedyActionsFor(cluster: Cluster, remedies: readonly Remedy[]): string[] | undefined {
  const actions = remedies.filter((one) => remedyApplies(one, cluster)).flatMap(({ spec }) => spec.actions ?? []);
  return unlessEmpty([...new Set(actions)].sort(compareText));
}
