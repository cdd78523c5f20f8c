import { participantsOf } from '@flotilla/assess';
import { type Binding, ResourceBinding } from '@flotilla/kinds/binding';
import { Cluster } from '@flotilla/kinds/cluster';
import { serviceNamedFor, withdrawalCauses } from '@flotilla/kinds/endpoint-slice';
import { heldByService, isActive, MultiClusterService } from '@flotilla/kinds/multi-cluster-service';
import { manifestsOf, Work } from '@flotilla/kinds/work';
import { isTerminating, keyOf } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { type Cache, indexCollectedSlices, indexDispatchedSlices, indexWorksByBinding } from '@flotilla/runtime';

/** The key of the MultiClusterService that holds this binding. */
export const holderOf = (binding: Binding | undefined): string | undefined =>
  binding && heldByService(binding) && !isTerminating(binding)
    ? keyOf({ namespace: binding.metadata.namespace, name: binding.spec.resource.name })
    : undefined;

/** The key of the MultiClusterService that this Work tells a provider of. */
export const noticeFor = (work: Work): string | undefined =>
  manifestsOf(work)[0]?.kind === MultiClusterService.kind ? serviceNamedFor('MultiClusterService', work) : undefined;

export function openCaches(cache: Cache) {
  const [multiClusterServices, clusters, works] = [
    cache.view(MultiClusterService),
    cache.view(Cluster),
    cache.view(Work),
  ];
  const bindings = cache.view(ResourceBinding);
  const held = bindings.indexBySpec((binding) => [holderOf(binding)]);
  return {
    multiClusterServices,
    clusters,
    works,
    bindings,
    services: cache.view(builtIn.Service),
    collected: indexCollectedSlices(cache),
    dispatched: indexDispatchedSlices(cache),
    notices: works.indexBySpec((work) => [noticeFor(work)]),
    worksByBinding: indexWorksByBinding(cache),
    withdrawalCauses: () => withdrawalCauses(clusters.values()),
    /**
     * Nothing unless it holds its Service. So no member's own Service is shared by its name alone, and nothing is from
     * a namespace that is not propagated.
     */
    sharingOf(key: string) {
      const [mcs, [binding]] = [multiClusterServices.get(key), held.get(key)];
      return isActive(mcs) && binding ? { mcs, binding, ...participantsOf(mcs, clusters) } : undefined;
    },
  };
}

export type Caches = ReturnType<typeof openCaches>;
