import { changed, notOwnWrite, versionsIn, watch } from '@flotilla/controller';
import type { Binding } from '@flotilla/kinds/binding';
import { providerStates, withdrawalInputsOf } from '@flotilla/kinds/endpoint-slice';
import { dispatchedServiceOf, type MultiClusterService } from '@flotilla/kinds/multi-cluster-service';
import type { SliceDemand } from '../slices/controller.ts';
import { planWorks } from '../slices/works.ts';
import { type Caches, holderOf, noticeFor } from './caches.ts';
import { dispatchesOf, noticesOf } from './dispatch.ts';

const requestChanged = changed(({ metadata }: MultiClusterService) => [metadata.generation, metadata.labels]);

/** The consumers' Works are written in the same commit as the records, straight from the provider's event. */
export function multiClusterServiceDemand(caches: Caches): SliceDemand {
  const { multiClusterServices, bindings, clusters, works, dispatched, notices } = caches;
  return {
    kind: 'MultiClusterService',
    watches: [
      watch(multiClusterServices).when(requestChanged),
      watch(bindings)
        .when(changed<Binding>(holderOf))
        .to((change) => versionsIn(change).map(holderOf)),
      watch(clusters)
        .when(changed(withdrawalInputsOf))
        .toAll(() => multiClusterServices.keys()),
      watch(works)
        .when(notOwnWrite)
        .when(({ isStatusOnly }) => !isStatusOnly)
        .to((change) => versionsIn(change).map((work) => dispatchedServiceOf(work) ?? noticeFor(work))),
    ],
    services: () => [...multiClusterServices.keys(), ...dispatched.values(), ...notices.values()],
    providersOf: (key) => caches.sharingOf(key)?.providers.map(({ metadata }) => metadata.name) ?? [],
    plan(key, collected, names) {
      const [sharing, stored] = [caches.sharingOf(key), dispatched.get(key)];
      const providers = providerStates(collected, caches.withdrawalCauses());
      return [
        ...planWorks(
          sharing ? dispatchesOf({ ...sharing, providers, stored, fleet: clusters.keys() }) : [],
          stored,
          names,
        ),
        ...planWorks(sharing ? noticesOf(sharing.mcs, sharing.providers) : [], notices.get(key), names),
      ];
    },
  };
}
