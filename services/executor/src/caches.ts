import { withdrawnWork } from '@flotilla/delivery';
import { Cluster, clusterOfNamespace, credentialKeysOf } from '@flotilla/kinds/cluster';
import { QuotaReport } from '@flotilla/kinds/quota-report';
import { Withdrawal } from '@flotilla/kinds/withdrawal';
import { clusterOf, destinationOf, manifestsOf, Work } from '@flotilla/kinds/work';
import { keyOf, parseKey, typeKeyOf } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { agentLeasesIn, credentialsIn } from '@flotilla/members';
import { type Cache, ruleChangesIn, type Sharding } from '@flotilla/runtime';

/** Only the Works of the clusters that this replica has. */
function openWorks(cache: Cache, sharding: Sharding) {
  function ownKeys() {
    const isHeld = sharding.heldShards();
    return (key: string) => isHeld(clusterOfNamespace(parseKey(key).namespace ?? ''));
  }
  const works = cache.partialView(Work, { keys: ownKeys() });
  sharding.changes.subscribe(({ hasMoved, hasGained }) => {
    if (hasMoved) works.select({ keys: ownKeys() }, hasGained ? '' : undefined);
  });
  return works;
}

/** What the executor's controllers look up in the cache. */
export function openCaches(cache: Cache, sharding: Sharding) {
  const clusters = cache.view(Cluster);
  const works = openWorks(cache, sharding);
  const withdrawals = cache.view(Withdrawal);
  const quotaReports = cache.view(QuotaReport);
  const typeIndexes = [works, withdrawals].map((view) =>
    view.indexBySpec((work) => manifestsOf(work).map((one) => `${destinationOf(work)} ${typeKeyOf(one)}`)),
  );
  return {
    clusters,
    works,
    withdrawals,
    quotaReports,
    quotaReportsOn: quotaReports.indexBySpec(({ metadata }) => [metadata.name]),
    secrets: credentialsIn(cache),
    agentLeases: agentLeasesIn(cache),
    namespaces: cache.view(builtIn.Namespace),
    ruleChanges: ruleChangesIn(cache),
    clustersBySecret: clusters.index(credentialKeysOf),
    withdrawalsByWork: withdrawals.index((withdrawal) => [keyOf(withdrawnWork(withdrawal).metadata)]),
    clusterNamed: clusters.groupBy(({ metadata }) => metadata.name),
    worksOn: works.groupBy(destinationOf),
    withdrawalsOn: withdrawals.groupBy(clusterOf),
    /** Whether anything of this `apiVersion/Kind` is, or may still be, on the cluster. */
    isTypeInUse: (cluster: string, type: string) => typeIndexes.some((index) => index.has(`${cluster} ${type}`)),
  };
}

export type Caches = ReturnType<typeof openCaches>;
