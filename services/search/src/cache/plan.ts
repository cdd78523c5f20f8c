import { agentOf, type Cluster } from '@flotilla/kinds/cluster';
import {
  type Registration,
  registrationOf,
  type ResourceRegistry,
  selectedKindsOf,
} from '@flotilla/kinds/resource-registry';
import { isConditionTrue } from '@flotilla/kube';
import type { Catalog } from '@flotilla/kube/built-in';
import type { Target } from './contents.ts';

export interface WantedCache {
  readonly target: Target;
  /** The registries that ask for it, each with its part. */
  readonly askedBy: readonly (Registration & { readonly registry: ResourceRegistry })[];
}

/** One watch serves any number of namespaces, unless the cluster's agent has the right to only some. */
const watchedFor = ({ namespaces }: Registration, cluster: Cluster) =>
  namespaces && (namespaces.length === 1 || agentOf(cluster)?.namespaces) ? namespaces : [''];

/** What is to be cached from a cluster. */
export function planCaches(cluster: Cluster, registries: readonly ResourceRegistry[], catalog: Catalog): WantedCache[] {
  if (!isConditionTrue(cluster, 'Ready')) return [];
  return selectedKindsOf(registries, catalog).kinds.flatMap((kind) => {
    const whole = registrationOf(registries, kind, cluster);
    if (!whole) return [];
    return {
      target: { ...whole, cluster: cluster.metadata.name, kind, watchedNamespaces: watchedFor(whole, cluster) },
      askedBy: registries.flatMap((registry) => {
        const part = registrationOf([registry], kind, cluster);
        return part ? { ...part, registry } : [];
      }),
    };
  });
}
