import { jsonEqual } from '@flotilla/base/json';
import { changed, watch } from '@flotilla/controller';
import { Cluster } from '@flotilla/kinds/cluster';
import { Remedy } from '@flotilla/kinds/remedy';
import { isTerminating } from '@flotilla/kube';
import type { Cache, StoreController } from '@flotilla/runtime';
import { put } from '@flotilla/store';
import { remedyActionsFor } from './plan.ts';

const inputsChanged = changed(({ status }: Cluster) => [status?.conditions, status?.remedyActions]);

/** Keeps each cluster's `status.remedyActions`. Outside load balancers read it, so it needs no optional service. */
export function remediesController(cache: Cache): StoreController {
  const [clusters, remedies] = [cache.view(Cluster), cache.view(Remedy)];
  return {
    name: 'remedies',
    for: watch(clusters).when(inputsChanged),
    watches: [watch(remedies).toAll(() => clusters.keys())],
    async reconcile(name, { commit }) {
      const cluster = clusters.get(name);
      if (!cluster || isTerminating(cluster)) return;
      const remedyActions = remedyActionsFor(cluster, remedies.values());
      if (jsonEqual(remedyActions, cluster.status?.remedyActions)) return;
      await commit([put(Cluster, cluster, { ...cluster, status: { ...cluster.status, remedyActions } })]);
    },
  };
}
