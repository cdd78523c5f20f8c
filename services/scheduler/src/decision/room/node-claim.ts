import { own } from '@flotilla/base/json';
import { type Taint, untoleratedTaint } from '@flotilla/kinds/cluster';
import { meetsRequirement, type Requirement, type StringMap } from '@flotilla/kube';
import type { Part } from './demand.ts';

export interface Pool {
  readonly labels?: StringMap;
  readonly taints?: readonly Taint[];
  /** The labels whose values are not known. */
  readonly perNodeLabels: readonly string[];
}

/** Whether a pod with this claim may run on the pool's nodes. What is not known is left to the member. */
export function acceptsClaim({ labels, taints, perNodeLabels }: Pool, claim: Part['claim'] = {}): boolean {
  const { nodeSelector = {}, tolerations, hardNodeAffinity } = claim;
  const holds = (requirement: Requirement) =>
    perNodeLabels.includes(requirement.key) || meetsRequirement(requirement, own(labels, requirement.key));
  const matchesTerm = (requirements: Requirement[]) => requirements.length > 0 && requirements.every(holds);
  return (
    !untoleratedTaint(taints, tolerations) &&
    Object.entries(nodeSelector).every(([key, value]) => holds({ key, operator: 'In', values: [value] })) &&
    (hardNodeAffinity?.nodeSelectorTerms.some(({ matchExpressions = [], matchFields = [] }) =>
      matchesTerm([...matchExpressions, ...matchFields]),
    ) ??
      true)
  );
}
