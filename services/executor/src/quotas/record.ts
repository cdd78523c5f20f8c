import { isLostRace, retryingRaces } from '@flotilla/base';
import type { QuotaUpdate } from '@flotilla/delivery';
import { digestsByNamespace, newQuotaReport, QuotaReport } from '@flotilla/kinds/quota-report';
import { keyOf } from '@flotilla/kube';
import type { ReconcileContext } from '@flotilla/runtime';
import { type Operation, put, remove } from '@flotilla/store';
import type { Caches } from '../caches.ts';
import type { Connections } from '../connections.ts';

const REPORTS_PER_COMMIT = 100;

function updatesFor({ clusters, quotaReportsOn }: Caches, connections: Connections, cluster: string): QuotaUpdate[] {
  const stored = digestsByNamespace(quotaReportsOn.get(cluster));
  if (!clusters.get(cluster)) return [...stored.keys()].map((namespace) => ({ namespace, quotas: [] }));
  return connections.quotasOf(cluster)?.updatesTo(stored) ?? [];
}

function writesFor(caches: Caches, connections: Connections, cluster: string): Operation[] {
  return updatesFor(caches, connections, cluster).flatMap(({ namespace, quotas }) => {
    const stored = caches.quotaReports.get(keyOf({ namespace, name: cluster }));
    if (quotas.length > 0) return put(QuotaReport, stored, newQuotaReport(cluster, namespace, quotas));
    return stored ? remove(QuotaReport, stored) : [];
  });
}

/** Stores what has changed of a cluster's quotas, or drops them all if it has left. */
export const recordQuotas = (
  caches: Caches,
  connections: Connections,
  cluster: string,
  commit: ReconcileContext['commit'],
): Promise<void> =>
  // A survey and an edit may both be storing the same change.
  retryingRaces(async () => {
    const writes = writesFor(caches, connections, cluster);
    while (writes.length > 0) await commit(writes.splice(0, REPORTS_PER_COMMIT));
  }, isLostRace);
