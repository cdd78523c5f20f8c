import { jsonEqual } from '@flotilla/base/json';
import { changed, keysOf, notOwnWrite, versionsIn, watch } from '@flotilla/controller';
import { quotaKeyOf } from '@flotilla/kinds/quota';
import { manifestsOf, type Work } from '@flotilla/kinds/work';
import { isTerminating } from '@flotilla/kube';
import type { StoreController } from '@flotilla/runtime';
import type { Caches } from '../caches.ts';
import { planQuota } from './plan.ts';

/** A burst of workloads shares a few writes of the status. No decision reads it. */
const GATHER_MS = 250;

const resourceQuotasIn = (work: Work) => keysOf(manifestsOf(work).filter(({ kind }) => kind === 'ResourceQuota'));

/** Keeps a Work for each static assignment of a FederatedResourceQuota, and the quota's status. */
export function quotasController(caches: Caches): StoreController {
  const { quotaUse, works, clusters } = caches;
  const { quotas } = quotaUse;
  const worksByQuota = works.indexBySpec((work) => [quotaKeyOf(work)]);
  const byCluster = quotas.indexBySpec(({ spec }) => spec.staticAssignments?.map((one) => one.clusterName) ?? []);
  /** A new quota, or a new limit, shows at once. */
  const isSettled = (key: string) => {
    const quota = quotas.get(key);
    return quota?.status !== undefined && jsonEqual(quota.status.overall, quota.spec.overall);
  };

  return {
    name: 'quotas',
    for: watch(quotas).when(notOwnWrite),
    owns: [
      // Another Work that carries a ResourceQuota of the same name is in the way for as long as it lasts.
      watch(works).to((change) => versionsIn(change).flatMap((work) => quotaKeyOf(work) ?? resourceQuotasIn(work))),
    ],
    watches: [
      watch(clusters)
        .when(changed(isTerminating))
        .toAll(({ key }) => keysOf(byCluster.get(key))),
      watch(quotaUse.changes).to(({ namespace }) => keysOf(quotaUse.quotasIn(namespace))),
    ],
    debounceMs: (key) => (isSettled(key) ? GATHER_MS : 0),
    reconcile: (key, { commit }) => commit(planQuota(key, worksByQuota.get(key), caches)),
  };
}
