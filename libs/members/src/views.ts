// What it takes to reach the members, and no other Secret or Lease.
import { Cluster, CLUSTER_NAMESPACE, credentialKeysOf } from '@flotilla/kinds/cluster';
import { builtIn } from '@flotilla/kube/built-in';
import { type Cache, keysUnder, oncePerCache, referencedView } from '@flotilla/runtime';

/** The Secrets that Clusters take their credentials from. */
export const credentialsIn = oncePerCache((cache) =>
  referencedView(cache, builtIn.Secret, { from: cache.view(Cluster), of: credentialKeysOf }),
);

export const agentLeasesIn = (cache: Cache) => cache.partialView(builtIn.Lease, keysUnder(`${CLUSTER_NAMESPACE}/`));
