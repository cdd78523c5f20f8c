import { deleted, watch } from '@flotilla/controller';
import type { StoreController } from '@flotilla/runtime';
import type { Caches } from '../caches.ts';
import type { Connections } from '../connections.ts';
import { recordQuotas } from './record.ts';

/** Stores a Push cluster's new and edited quotas without waiting for its survey. It drops those of any cluster that has left. */
export function quotasController(caches: Caches, connections: Connections): StoreController {
  const { clusters, quotaReports } = caches;

  return {
    name: 'member-quotas',
    for: watch(clusters).when(deleted),
    owns: [
      // A gateway may store one just after its cluster has gone.
      watch(quotaReports)
        .when(({ object }) => !clusters.get(object.metadata.name))
        .to(({ object }) => object.metadata.name),
    ],
    watches: [watch(connections.quotaChanges)],
    reconcile: (cluster, { commit }) => recordQuotas(caches, connections, cluster, commit),
  };
}
