// What it takes to reach the members, and no other Secret or Lease.
import { changed } from '@flotilla/controller';
import { Cluster, CLUSTER_NAMESPACE, credentialKeysOf } from '@flotilla/kinds/cluster';
import { builtIn } from '@flotilla/kube/built-in';
import { type Cache, commonPrefix, keysUnder, oncePerCache } from '@flotilla/runtime';

/** No Secret's key starts with it, since each has a namespace. */
const NO_KEYS = '/';

/** The Secrets that Clusters take their credentials from. */
export const credentialsIn = oncePerCache((cache) => {
  const clusters = cache.view(Cluster);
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
});

export const agentLeasesIn = (cache: Cache) => cache.partialView(builtIn.Lease, keysUnder(`${CLUSTER_NAMESPACE}/`));
