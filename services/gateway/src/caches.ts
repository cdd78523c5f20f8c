import { Cluster, CLUSTER_NAMESPACE, executionNamespace, isPull } from '@flotilla/kinds/cluster';
import { ResourceInterpreterCustomization } from '@flotilla/kinds/customization';
import { JOIN_TOKEN_PREFIX } from '@flotilla/kinds/join-token';
import { QuotaReport } from '@flotilla/kinds/quota-report';
import { ResourceInterpreterWebhookConfiguration } from '@flotilla/kinds/webhook-configuration';
import { destinationOf, Work } from '@flotilla/kinds/work';
import { builtIn, IDENTITY_NAMESPACE } from '@flotilla/kube/built-in';
import { type Cache, keysUnder, referencedView, ruleChangesIn, type View } from '@flotilla/runtime';

/** Only the Works of Pull clusters. */
const openWorks = (cache: Cache, clusters: View<Cluster>) =>
  referencedView(cache, Work, {
    from: clusters,
    of: (cluster) => (isPull(cluster) ? [`${executionNamespace(cluster.metadata.name)}/`] : []),
    toKey: (key) => key.slice(0, key.indexOf('/') + 1),
  });

/** What the gateway looks up in the cache. */
export function openCaches(cache: Cache) {
  const clusters = cache.view(Cluster);
  const quotaReports = cache.view(QuotaReport);
  return {
    clusters,
    quotaReports,
    quotaReportsOn: quotaReports.groupBy(({ metadata }) => metadata.name),
    clustersById: clusters.indexBySpec(({ spec }) => [spec.id]),
    worksOn: openWorks(cache, clusters).groupBy(destinationOf),
    leases: cache.partialView(builtIn.Lease, keysUnder(`${CLUSTER_NAMESPACE}/`)),
    joinTokens: cache.partialView(builtIn.Secret, keysUnder(JOIN_TOKEN_PREFIX)),
    identities: cache.partialView(builtIn.Namespace, keysUnder(IDENTITY_NAMESPACE)),
    customizations: cache.view(ResourceInterpreterCustomization),
    webhookConfigurations: cache.view(ResourceInterpreterWebhookConfiguration),
    ruleChanges: ruleChangesIn(cache),
  };
}

export type Caches = ReturnType<typeof openCaches>;
