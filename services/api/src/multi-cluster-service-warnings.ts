import { participantsOf } from '@flotilla/assess';
import { Cluster } from '@flotilla/kinds/cluster';
import { isActive, MultiClusterService, warningsAbout } from '@flotilla/kinds/multi-cluster-service';
import { isTerminating } from '@flotilla/kube';
import type { AcceptedWrite } from '@flotilla/kube-server';
import { type Ports, replicasOf } from '@flotilla/runtime';

const MAX_CLUSTERS_NAMED = 5;

/** Tells whoever writes a MultiClusterService that it will not work as it seems to. */
export function multiClusterServiceWarnings({ cache, objects }: Ports<'cache' | 'objects'>) {
  const clusters = cache.view(Cluster);
  return async ({ kind, object }: AcceptedWrite): Promise<string[]> => {
    if (kind !== MultiClusterService || isTerminating(object)) return [];
    const mcs = object as MultiClusterService;
    const [{ name }, warnings] = [mcs.metadata, [...warningsAbout(mcs)]];
    if (isActive(mcs)) {
      const unknown = participantsOf(mcs, clusters).skipped.filter(({ reason }) => reason === 'ClusterNotFound');
      warnings.push(...unknown.slice(0, MAX_CLUSTERS_NAMED).map(({ message }) => message));
      if (replicasOf('network', await objects.store.leases()).length === 0) {
        warnings.push('the network service is not running, so no endpoints are shared');
      }
    }
    return warnings.map((warning) => `${kind.kind} ${name}: ${warning}`);
  };
}
