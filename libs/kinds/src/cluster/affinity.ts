import { matchesLabels, meetsRequirement, type Requirement } from '@flotilla/kube';
import type { ClusterAffinity } from '../placement/index.ts';
import type { Cluster } from './kind.ts';

function meetsField({ spec }: Cluster, requirement: Requirement): boolean {
  if (requirement.key !== 'zone') {
    return meetsRequirement(requirement, requirement.key === 'region' ? spec.region : spec.provider);
  }
  const listed = spec.zones?.some((zone) => requirement.values?.includes(zone)) ?? false;
  return listed === (requirement.operator === 'In');
}

/** Every part must hold, and an empty part does. */
export function matchesAffinity(cluster: Cluster, affinity: ClusterAffinity): boolean {
  const { name, labels } = cluster.metadata;
  const { exclude = [], clusterNames = [], labelSelector, fieldSelector } = affinity;
  return (
    !exclude.includes(name) &&
    (clusterNames.length === 0 || clusterNames.includes(name)) &&
    matchesLabels(labelSelector, labels) &&
    (fieldSelector?.matchExpressions ?? []).every((requirement) => meetsField(cluster, requirement))
  );
}
