import { changed } from '@flotilla/controller';
import { withdrawnWork } from '@flotilla/delivery';
import { Cluster, CLUSTER_NAMESPACE, clusterOfNamespace, credentialKeysOf } from '@flotilla/kinds/cluster';
import { Withdrawal } from '@flotilla/kinds/withdrawal';
import { clusterOf, manifestsOf, Work } from '@flotilla/kinds/work';
import { keyOf, parseKey } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { type Cache, commonPrefix, keysUnder, ruleChangesIn, type Sharding, type View } from '@flotilla/runtime';

/** No Secret's key starts with it, since each has a namespace. */
const NO_KEYS = '/';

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

/** Only the Secrets that Clusters take their credentials from. */
function openCredentials(cache: Cache, clusters: View<Cluster>) {
  function inUse() {
    const keys = new Set(clusters.values().flatMap(credentialKeysOf));
    return { keys: (key: string) => keys.has(key), prefix: keys.size > 0 ? commonPrefix([...keys]) : NO_KEYS };
  }
  const secrets = cache.partialView(builtIn.Secret, inUse());
  const secretsChanged = changed(credentialKeysOf);
  clusters.subscribe((change) => {
    const gained = change.after ? credentialKeysOf(change.after) : [];
    if (secretsChanged(change)) secrets.select(inUse(), gained.length > 0 ? commonPrefix(gained) : undefined);
  });
  return secrets;
}

/** What the executor's controllers look up in the cache. */
export function openCaches(cache: Cache, sharding: Sharding) {
  const clusters = cache.view(Cluster);
  const works = openWorks(cache, sharding);
  const withdrawals = cache.view(Withdrawal);
  const typeIndexes = [works, withdrawals].map((view) =>
    view.indexBySpec((work) =>
      manifestsOf(work).map(({ apiVersion, kind }) => `${clusterOf(work)} ${apiVersion}/${kind}`),
    ),
  );
  return {
    clusters,
    works,
    withdrawals,
    secrets: openCredentials(cache, clusters),
    agentLeases: cache.partialView(builtIn.Lease, keysUnder(`${CLUSTER_NAMESPACE}/`)),
    namespaces: cache.view(builtIn.Namespace),
    ruleChanges: ruleChangesIn(cache),
    clustersBySecret: clusters.index(credentialKeysOf),
    withdrawalsByWork: withdrawals.index((withdrawal) => [keyOf(withdrawnWork(withdrawal).metadata)]),
    clusterNamed: clusters.groupBy(({ metadata }) => metadata.name),
    worksOn: works.groupBy(clusterOf),
    withdrawalsOn: withdrawals.groupBy(clusterOf),
    /** Whether anything of this `apiVersion/Kind` is, or may still be, on the cluster. */
    isTypeInUse: (cluster: string, type: string) => typeIndexes.some((index) => index.has(`${cluster} ${type}`)),
  };
}

export type Caches = ReturnType<typeof openCaches>;
