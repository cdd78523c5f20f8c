import { conditionOf } from '@flotilla/kube';
import type { Cluster } from '../cluster/index.ts';
import type { Remedy } from './kind.ts';

/** An empty list is the same as none: it leaves no cluster out. */
export function remedyApplies({ spec: { clusterAffinity, decisionMatches = [] } }: Remedy, cluster: Cluster): boolean {
  const names = clusterAffinity?.clusterNames ?? [];
  if (names.length > 0 && !names.includes(cluster.metadata.name)) return false;
  return (
    decisionMatches.length === 0 ||
    decisionMatches.some(({ clusterConditionMatch: match }) => {
      const status = match && conditionOf(cluster, match.conditionType)?.status;
      return status !== undefined && (status === match?.conditionStatus) === (match?.operator === 'Equal');
    })
  );
}
