import { deleted, watch } from '@flotilla/controller';
import { clusterOfNamespace, executionNamespace, isExecutionNamespace } from '@flotilla/kinds/cluster';
import { clusterOf } from '@flotilla/kinds/work';
import { isTerminating } from '@flotilla/kube';
import type { StoreController } from '@flotilla/runtime';
import type { Caches } from '../caches.ts';
import { planLifecycle } from './plan.ts';

/** Gives each cluster a namespace for its Works, and holds a deleted cluster until they have gone. */
export function clusterLifecycleController({ clusters, namespaces, works, worksOn }: Caches): StoreController {
  return {
    name: 'cluster-lifecycle',
    for: watch(clusters),
    owns: [
      watch(works)
        .when((change) => isTerminating(change.object) || deleted(change))
        .to(({ object }) => clusterOf(object)),
    ],
    watches: [
      watch(namespaces)
        .when(({ key }) => isExecutionNamespace(key))
        .to(({ key }) => clusterOfNamespace(key)),
    ],
    reconcile: (name, { commit }) =>
      commit(planLifecycle(name, clusters.get(name), namespaces.get(executionNamespace(name)), worksOn(name).values())),
  };
}
