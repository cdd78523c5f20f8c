import { changed, type Lister } from '@flotilla/controller';
import { type Cluster, isUp } from '@flotilla/kinds/cluster';
import { isTerminating } from '@flotilla/kube';
import type { Logger } from '@flotilla/runtime';
import type { MoveSettings } from './context.ts';

/** A cluster that has never answered, or is leaving, says nothing about an outage. */
const isCounted = (cluster: Cluster) => cluster.status?.kubernetesVersion !== undefined && !isTerminating(cluster);

function areMostDown(clusters: readonly Cluster[], { unhealthyClusterThreshold }: MoveSettings): boolean {
  const counted = clusters.filter(isCounted);
  return counted.filter((one) => !isUp(one)).length > counted.length * unhealthyClusterThreshold;
}

/** Says whether most clusters look down just now, and logs when that changes. */
export function followOutage(clusters: Lister<Cluster>, settings: MoveSettings, log: Logger): () => boolean {
  let isOutage = areMostDown(clusters.values(), settings);
  const verdictChanged = changed((cluster: Cluster) => [isCounted(cluster), isUp(cluster)]);
  clusters.subscribe((change) => {
    if (!verdictChanged(change) || isOutage === areMostDown(clusters.values(), settings)) return;
    isOutage = !isOutage;
    if (isOutage) log.warn('most clusters look down, so nothing is evicted');
    else log.info('enough clusters are up again for evictions');
  });
  return () => isOutage;
}
