import { changed, createdOrDeleted, notOwnWrite, versionsIn, watch } from '@flotilla/controller';
import { agentOf, type Cluster } from '@flotilla/kinds/cluster';
import { providerStates, servesSlices, withdrawalInputsOf } from '@flotilla/kinds/endpoint-slice';
import {
  dispatchedServiceOf,
  isActive,
  MCS_FINALIZER,
  MultiClusterService,
  SERVICE_APPLIED,
} from '@flotilla/kinds/multi-cluster-service';
import { bindingKeyOf, clusterOf, type Work } from '@flotilla/kinds/work';
import { conditionOf, generationOf, isConditionTrue, isTerminating, keyOf, withoutFinalizer } from '@flotilla/kube';
import type { Effect, Ports, StoreController } from '@flotilla/runtime';
import { put } from '@flotilla/store';
import type { MemberSlices } from '../slices/member-slices.ts';
import { collect } from '../slices/plan.ts';
import { type Caches, holderOf } from './caches.ts';
import { type Delivery, planStatus } from './status.ts';

/** Longer than a change usually takes to be delivered and reported, so that the conditions do not flicker with each. */
const DEBOUNCE_MS = 250;

/** Whether a cluster may have another part in some MultiClusterService. */
const partChanged = changed((cluster: Cluster) => [
  withdrawalInputsOf(cluster),
  isConditionTrue(cluster, 'Ready'),
  servesSlices(cluster),
  agentOf(cluster)?.namespaces,
]);

/** Keeps each MultiClusterService's status, and holds a deleted one until its slices have left the consumers. */
export function multiClusterServicesController(
  { clock }: Ports<'clock'>,
  caches: Caches,
  memberSlices: MemberSlices,
): StoreController {
  const { multiClusterServices, services, bindings, clusters, works, dispatched } = caches;
  const ifShared = (key: string | undefined) => (multiClusterServices.get(key ?? '') ? key : undefined);

  function deliveryOf(key: string): Delivery | undefined {
    const sharing = caches.sharingOf(key);
    if (!sharing) return undefined;
    const records = caches.collected.get(key);
    const collected = sharing.providers.map((cluster) => {
      const { name } = cluster.metadata;
      const found = collect(cluster, memberSlices.read(key, name), records);
      // That it is skipped, or is leaving, says all.
      const isExcused = isTerminating(cluster) || sharing.skipped.some((one) => one.cluster === name);
      return isExcused ? { ...found, fault: undefined, isPending: false } : found;
    });
    return {
      ...sharing,
      collected: providerStates(collected, caches.withdrawalCauses()),
      serviceWorks: caches.worksByBinding.get(keyOf(sharing.binding.metadata)),
      sliceWorks: dispatched.get(key),
    };
  }

  /** A consumer that is not Ready is not waited for. Its Works outlast the object, and remove the slices when it returns. */
  const isAwaited = (work: Work) =>
    !isTerminating(work) || isConditionTrue(clusters.get(clusterOf(work)) ?? {}, 'Ready');

  function plan(key: string, mcs: MultiClusterService): Effect[] {
    if (isTerminating(mcs) && !dispatched.get(key).some(isAwaited)) {
      return [put(MultiClusterService, mcs, withoutFinalizer(mcs, MCS_FINALIZER))];
    }
    if (!isActive(mcs)) return [];
    const delivery = deliveryOf(key);
    // After a restart the status stands until the providers have answered, or have failed to.
    const isObserved = conditionOf(mcs, SERVICE_APPLIED)?.observedGeneration === generationOf(mcs);
    if (isObserved && delivery?.collected.some(({ isPending }) => isPending)) return [];
    return planStatus(mcs, services.get(key) !== undefined, delivery, clock.now());
  }

  return {
    name: 'multi-cluster-services',
    for: watch(multiClusterServices).when(notOwnWrite),
    watches: [
      watch(services)
        .when(createdOrDeleted)
        .to(({ key }) => ifShared(key)),
      watch(bindings).to((change) => versionsIn(change).map(holderOf)),
      watch(works).to(
        ({ object }) => dispatchedServiceOf(object) ?? holderOf(bindings.get(bindingKeyOf(object) ?? '')),
      ),
      watch(memberSlices.changes).to(({ key }) => ifShared(key)),
      watch(clusters)
        .when(partChanged)
        .toAll(() => multiClusterServices.keys()),
    ],
    debounceMs: () => DEBOUNCE_MS,
    async reconcile(key, { commit }) {
      const mcs = multiClusterServices.get(key);
      if (mcs) await commit(plan(key, mcs));
    },
  };
}
