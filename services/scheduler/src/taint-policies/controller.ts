import { changed, watch } from '@flotilla/controller';
import { Cluster } from '@flotilla/kinds/cluster';
import { ClusterTaintPolicy } from '@flotilla/kinds/taint-policy';
import { isTerminating } from '@flotilla/kube';
import type { Cache, StoreController } from '@flotilla/runtime';
import { planTaints } from './plan.ts';

const inputsChanged = changed(({ metadata, spec, status }: Cluster) => [metadata.labels, spec, status?.conditions]);

/** Adds and removes each cluster's taints as the ClusterTaintPolicies say. */
export function taintPoliciesController(cache: Cache): StoreController {
  const [clusters, policies] = [cache.view(Cluster), cache.view(ClusterTaintPolicy)];
  return {
    name: 'taint-policies',
    for: watch(clusters).when(inputsChanged),
    watches: [watch(policies).toAll(() => clusters.keys())],
    async reconcile(name, { commit }) {
      const cluster = clusters.get(name);
      if (cluster && !isTerminating(cluster)) await commit(planTaints(cluster, policies.values()));
    },
  };
}
