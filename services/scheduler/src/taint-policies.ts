import { compareText, jsonEqual, unlessEmpty } from '@flotilla/base/json';
import { Cluster, describeTaint, matchesAffinity, type Taint } from '@flotilla/kinds/cluster';
import { ClusterTaintPolicy } from '@flotilla/kinds/taint-policy';
import { conditionOf, isTerminating, normalEvent } from '@flotilla/kube';
import { Controller, type Effect, type Ownership, type Runtime } from '@flotilla/runtime';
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

function changesTo(cluster: Cluster, taints: readonly Taint[]): Effect[] {
  const before = cluster.spec.taints ?? [];
  const told = (some: readonly Taint[], others: readonly Taint[], verb: string) =>
    some.filter((taint) => !others.includes(taint)).map((taint) => `${verb} ${describeTaint(taint)}`);
  const changes = [...told(taints, before, 'added'), ...told(before, taints, 'removed')];
  if (changes.length === 0) return [];
  return [
    put(Cluster, cluster, { ...cluster, spec: { ...cluster.spec, taints: unlessEmpty(taints) } }),
    normalEvent(cluster, 'TaintClusterSucceed', `A ClusterTaintPolicy ${changes.join(' and ')}`),
  ];
}

export function applyTaintPolicies(runtime: Runtime, leadership: Ownership): void {
  const [clusters, policies] = [runtime.cache.view(Cluster), runtime.cache.view(ClusterTaintPolicy)];
  const controller = new Controller(runtime, leadership, {
    name: 'taint-policies',
    keys: () => clusters.keys(),
    async reconcile(name, { commit }) {
      const cluster = clusters.get(name);
      if (cluster && !isTerminating(cluster)) await commit(changesTo(cluster, taintsUnder(policies.values(), cluster)));
      return 'done';
    },
  });
  const inputsOf = (cluster?: Cluster) => [cluster?.metadata.labels, cluster?.spec, cluster?.status?.conditions];
  clusters.onChange(({ key, before, after }) => {
    if (!jsonEqual(inputsOf(before), inputsOf(after))) controller.enqueue(key);
  });
  policies.onChange(() => controller.enqueueAll(clusters.keys()));
}
