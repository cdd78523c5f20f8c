import { changed } from '@flotilla/controller';
import { SERVED_KINDS } from '@flotilla/kinds';
import { agentOf, Cluster } from '@flotilla/kinds/cluster';
import { ResourceRegistry } from '@flotilla/kinds/resource-registry';
import { isConditionTrue } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { type Cache, followCatalog } from '@flotilla/runtime';

export const openListers = (cache: Cache) => ({
  registries: cache.view(ResourceRegistry),
  clusters: cache.view(Cluster),
  definitions: cache.view(builtIn.CustomResourceDefinition),
  catalog: followCatalog(cache, SERVED_KINDS),
});

export type Listers = ReturnType<typeof openListers>;

/** Whether the change can alter what is cached from the cluster. */
export const cacheInputsChanged = changed((cluster: Cluster) => [
  cluster.metadata.labels,
  cluster.spec,
  cluster.status?.apiEnablements,
  agentOf(cluster)?.namespaces,
  ['Ready', 'CompleteAPIEnablements'].map((type) => isConditionTrue(cluster, type)),
]);
