// The key is a service, `namespace/name`. A member may export it with no export on the control plane.
import { compareText } from '@flotilla/base/json';
import { changed, keysOf, notOwnWrite, versionsIn, watch } from '@flotilla/controller';
import { Cluster } from '@flotilla/kinds/cluster';
import {
  collectedServiceOf,
  type EndpointSlice,
  providerStates,
  servesSlices,
  withdrawalCauses,
  withdrawalInputsOf,
} from '@flotilla/kinds/endpoint-slice';
import { exportedServiceOf, ServiceExport } from '@flotilla/kinds/service-export';
import { faultOfName, importedServiceOf } from '@flotilla/kinds/service-import';
import { clusterOf, Work } from '@flotilla/kinds/work';
import { isTerminating, parseKey } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import {
  type Effect,
  indexCollectedSlices,
  indexExportWorks,
  indexImportedSlices,
  type Ports,
  type StoreController,
} from '@flotilla/runtime';
import { commitInParts } from '../commit.ts';
import type { SliceDemand } from '../slices/controller.ts';
import type { MemberSlices } from '../slices/member-slices.ts';
import { collect } from '../slices/plan.ts';
import { statusWriter } from '../template-status.ts';
import { isExportRecord, watchExportWorks } from './demand.ts';
import { importedSlicesOf, planSlices } from './plan.ts';
import { exportConditions } from './status.ts';

/** Puts the collected slices on the control plane, and keeps the export's conditions. */
export function exportsController(
  { cache, clock }: Ports<'cache' | 'clock'>,
  memberSlices: MemberSlices,
  demand: SliceDemand,
): StoreController {
  const [exports, clusters, works] = [cache.view(ServiceExport), cache.view(Cluster), cache.view(Work)];
  const [slices, namespaces] = [cache.view(builtIn.EndpointSlice), cache.view(builtIn.Namespace)];
  const [records, imported, worksOf] = [
    indexCollectedSlices(cache),
    indexImportedSlices(cache),
    indexExportWorks(cache),
  ];
  const withStatus = statusWriter(cache, clock);
  const allServices = () => [...exports.keys(), ...imported.values(), ...demand.services()];
  /** By the key of a user's slice, the service that is waiting for its name. */
  const waiting = new Map<string, string>();

  function planStatus(service: string, blocked: readonly EndpointSlice[]): Effect[] {
    const serviceExport = exports.get(service);
    if (!serviceExport) return [];
    const names = demand.providersOf(service).toSorted(compareText);
    const collected = names
      .flatMap((name) => clusters.get(name) ?? [])
      .map((cluster) => collect(cluster, listingOn(cluster, service, memberSlices), records.get(service)));
    // What a member has yet to say after a restart would most likely be what it said before.
    if (serviceExport.status && collected.some(({ isPending }) => isPending)) return [];
    const sent = worksOf.get(service).flatMap((work) => (isTerminating(work) ? [] : clusterOf(work)));
    const conditions = exportConditions({
      name: serviceExport.metadata,
      exporters: providerStates(collected, withdrawalCauses(clusters.values())),
      awaited: sent.filter((name) => !names.includes(name)).sort(compareText),
      blocked,
    });
    return withStatus(serviceExport, {}, conditions);
  }

  function plan(service: string): Effect[] {
    const name = parseKey(service);
    const namespace = namespaces.get(name.namespace ?? '');
    const isImportable = namespace && !isTerminating(namespace) && !faultOfName(name);
    const collected = isImportable ? records.get(service).filter(isExportRecord) : [];
    const wanted = collected.length > 0 ? importedSlicesOf(service, collected, clusters.values()) : [];
    const { writes, blocked } = planSlices(wanted, imported.get(service), (key) => slices.get(key));
    for (const [key, waiter] of waiting) if (waiter === service) waiting.delete(key);
    for (const key of keysOf(blocked)) waiting.set(key, service);
    return [...writes, ...planStatus(service, blocked)];
  }

  return {
    name: 'service-exports',
    for: watch(exports).when(notOwnWrite),
    owns: [
      watch(slices)
        .when(notOwnWrite)
        .to((change) => [...versionsIn(change).map(importedServiceOf), waiting.get(change.key)]),
    ],
    keys: () => demand.services(),
    watches: [
      watch(works).to((change) => versionsIn(change).filter(isExportRecord).map(collectedServiceOf)),
      watchExportWorks(cache).to(({ object }) => exportedServiceOf(object)),
      watch(memberSlices.changes).when(({ key }) => exports.get(key) !== undefined),
      watch(clusters)
        .when(changed((cluster: Cluster) => [withdrawalInputsOf(cluster), servesSlices(cluster)]))
        .toAll(allServices),
      watch(namespaces)
        .when(({ before }) => !before)
        .toAll(({ key }) => demand.services().filter((service) => parseKey(service).namespace === key)),
    ],
    reconcile: (service, { commit }) => commitInParts(commit, plan(service)),
  };
}

/** The slices of such clusters are not followed, so there is no answer to wait for. */
function listingOn(cluster: Cluster, service: string, memberSlices: MemberSlices) {
  if (isTerminating(cluster)) return { fault: 'it is leaving the fleet' };
  if (!servesSlices(cluster)) return { fault: 'it does not serve EndpointSlices' };
  return memberSlices.read(service, cluster.metadata.name);
}
