import { changed, versionsIn } from '@flotilla/controller';
import { Cluster, CLUSTER_NAMESPACE, executionNamespace, isPull } from '@flotilla/kinds/cluster';
import { ResourceInterpreterCustomization } from '@flotilla/kinds/customization';
import { JOIN_TOKEN_PREFIX } from '@flotilla/kinds/join-token';
import { QuotaReport } from '@flotilla/kinds/quota-report';
import { ResourceInterpreterWebhookConfiguration } from '@flotilla/kinds/webhook-configuration';
import { destinationOf, Work } from '@flotilla/kinds/work';
import { parseKey } from '@flotilla/kube';
import { builtIn, IDENTITY_NAMESPACE } from '@flotilla/kube/built-in';
import { type Cache, commonPrefix, keysUnder, ruleChangesIn, type View } from '@flotilla/runtime';

/** No Work's key starts with it, since each has a namespace. */
const NO_KEYS = '/';

/** Only the Works of Pull clusters. */
function openWorks(cache: Cache, clusters: View<Cluster>) {
  function wanted() {
    const namespaces = clusters.values().flatMap((one) => (isPull(one) ? executionNamespace(one.metadata.name) : []));
    const all = new Set<string | undefined>(namespaces);
    return {
      keys: (key: string) => all.has(parseKey(key).namespace),
      prefix: all.size > 0 ? commonPrefix(namespaces) : NO_KEYS,
    };
  }
  const works = cache.partialView(Work, wanted());
  const modeChanged = changed(isPull);
  clusters.subscribe((change) => {
    if (!modeChanged(change) || !versionsIn(change).some(isPull)) return;
    works.select(wanted(), change.after && isPull(change.after) ? `${executionNamespace(change.key)}/` : undefined);
  });
  return works;
}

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
