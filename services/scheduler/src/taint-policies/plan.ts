import { compareText, unlessEmpty } from '@flotilla/base/json';
import { Cluster, describeTaint, matchesAffinity, type Taint } from '@flotilla/kinds/cluster';
import type { ClusterTaintPolicy } from '@flotilla/kinds/taint-policy';
import { conditionOf, normalEvent } from '@flotilla/kube';
import type { Effect } from '@flotilla/runtime';
import { put } from '@flotilla/store';

/** No entries never hold, and neither does one about a condition that the cluster lacks. */
const allHold = (cluster: Cluster, entries: ClusterTaintPolicy['spec']['addOnConditions'] = []) =>
  entries.length > 0 &&
  entries.every(({ conditionType, operator, statusValues }) => {
    const status = conditionOf(cluster, conditionType)?.status;
    return status !== undefined && statusValues.includes(status) === (operator === 'In');
  });

const oldestFirst = ({ metadata: a }: ClusterTaintPolicy, { metadata: b }: ClusterTaintPolicy) =>
  compareText(a.creationTimestamp ?? '', b.creationTimestamp ?? '') || compareText(a.name, b.name);

const idOf = ({ key, effect }: Taint) => `${key}:${effect}`;

/** A taint that stays keeps its `timeAdded`, even if one policy takes it off and a later one puts it back. */
function taintsUnder(policies: readonly ClusterTaintPolicy[], cluster: Cluster): Taint[] {
  const { taints = [] } = cluster.spec;
  const wanted = new Map(taints.map((taint) => [idOf(taint), taint]));
  for (const { spec } of policies.toSorted(oldestFirst)) {
    if (!matchesAffinity(cluster, spec.targetClusters ?? {})) continue;
    for (const taint of spec.taints) {
      if (allHold(cluster, spec.addOnConditions) && !wanted.has(idOf(taint))) wanted.set(idOf(taint), taint);
      if (allHold(cluster, spec.removeOnConditions)) wanted.delete(idOf(taint));
    }
  }
  const isNew = (taint: Taint) => !taints.some((one) => idOf(one) === idOf(taint));
  return [...taints.filter((taint) => wanted.has(idOf(taint))), ...[...wanted.values()].filter(isNew)];
}

export function planTaints(cluster: Cluster, policies: readonly ClusterTaintPolicy[]): Effect[] {
  const [before, taints] = [cluster.spec.taints ?? [], taintsUnder(policies, cluster)];
  const describe = (some: readonly Taint[], others: readonly Taint[], verb: string) =>
    some.filter((taint) => !others.includes(taint)).map((taint) => `${verb} ${describeTaint(taint)}`);
  const changes = [...describe(taints, before, 'added'), ...describe(before, taints, 'removed')];
  if (changes.length === 0) return [];
  return [
    put(Cluster, cluster, { ...cluster, spec: { ...cluster.spec, taints: unlessEmpty(taints) } }),
    normalEvent(cluster, 'TaintClusterSucceed', `A ClusterTaintPolicy ${changes.join(' and ')}`),
  ];
}
