// Which clusters export a service, and so have their slices of it collected.
import { changed, watch } from '@flotilla/controller';
import { type Binding, ResourceBinding } from '@flotilla/kinds/binding';
import { agentOf, Cluster } from '@flotilla/kinds/cluster';
import { collectedServiceOf, isCollectedFor } from '@flotilla/kinds/endpoint-slice';
import { exportedServiceOf, ServiceExport } from '@flotilla/kinds/service-export';
import { clusterOf, Work } from '@flotilla/kinds/work';
import { groupKindOf, isConditionTrue, isTerminating, keyOf } from '@flotilla/kube';
import { type Cache, indexCollectedSlices, indexExportWorks, type StoreController } from '@flotilla/runtime';
import type { SliceDemand } from '../slices/controller.ts';
import { isOnlyEvicted } from './eviction.ts';
import type { MemberExports } from './member-exports.ts';

const wasApplied = (work: Work) => isConditionTrue(work, 'Applied');
const deliveryChanged = changed((work: Work) => [wasApplied(work), isTerminating(work)]);
const exportBoundBy = ({ metadata: { namespace }, spec: { resource } }: Binding) =>
  groupKindOf(resource) === groupKindOf(ServiceExport) ? keyOf({ namespace, name: resource.name }) : undefined;
export const isExportRecord = (work: Work) => isCollectedFor('ServiceExport', work);

export const watchExportWorks = (cache: Cache) =>
  watch(cache.view(Work))
    .when(({ object }) => exportedServiceOf(object) !== undefined)
    .when(deliveryChanged);

/** `controller` follows the exports of each member that has been sent one. */
export function openExportDemand(cache: Cache, memberExports: MemberExports) {
  const [clusters, works] = [cache.view(Cluster), cache.view(Work)];
  const [records, worksOf] = [indexCollectedSlices(cache), indexExportWorks(cache)];
  const sentTo = works.indexBySpec((work) =>
    exportedServiceOf(work) && !isTerminating(work) ? [clusterOf(work)] : [],
  );
  const recordsOn = works.indexBySpec((work) => (isExportRecord(work) ? [clusterOf(work)] : []));
  const bindings = cache.view(ResourceBinding);
  const bindingsOf = bindings.indexBySpec((binding) => [exportBoundBy(binding)]);
  const recordedOn = (cluster: string) => recordsOn.get(cluster).map(collectedServiceOf);
  const ownOn = (cluster: string) => [...(memberExports.on(cluster) ?? [])];

  function wasEvicted(service: string, name: string): boolean {
    const cluster = clusters.get(name);
    return cluster !== undefined && bindingsOf.get(service).some((binding) => isOnlyEvicted(binding, cluster));
  }

  function providersOf(service: string): string[] {
    const recorded = new Set(records.get(service).filter(isExportRecord).map(clusterOf));
    const sent = new Map(worksOf.get(service).map((work) => [clusterOf(work), work]));
    function isExporting(cluster: string): boolean {
      const [work, listed] = [sent.get(cluster), memberExports.on(cluster)];
      // An update of the export that fails is no ground for taking endpoints away. Nor is a list that has yet to come.
      if (work && !isTerminating(work) && (wasApplied(work) || recorded.has(cluster))) return true;
      if (recorded.has(cluster) && wasEvicted(service, cluster)) return true;
      return sentTo.has(cluster) && (listed?.has(service) ?? (!work && recorded.has(cluster)));
    }
    return [...new Set([...sent.keys(), ...recorded, ...memberExports.clusters])].filter(isExporting);
  }

  const demand: SliceDemand = {
    kind: 'ServiceExport',
    watches: [
      watchExportWorks(cache).to(({ object }) => exportedServiceOf(object)),
      watch(memberExports.changes).to(({ cluster, service }) => service ?? [...ownOn(cluster), ...recordedOn(cluster)]),
      watch(bindings)
        .when(({ object }) => exportBoundBy(object) !== undefined)
        .when(changed((binding: Binding) => [binding.spec.placement, isTerminating(binding)]))
        .to(({ object }) => exportBoundBy(object)),
      watch(clusters)
        .when(changed(({ metadata, spec }: Cluster) => [metadata.labels, spec]))
        .to(({ key }) => recordedOn(key)),
    ],
    services: () => [...worksOf.values(), ...memberExports.clusters.flatMap(ownOn)],
    providersOf,
  };

  const controller: StoreController = {
    name: 'member-exports',
    for: watch(clusters).when(changed((cluster: Cluster) => agentOf(cluster)?.namespaces)),
    watches: [watchExportWorks(cache).to(({ object }) => clusterOf(object))],
    reconcile(name) {
      const cluster = clusters.get(name);
      if (cluster && sentTo.get(name).some(wasApplied)) memberExports.follow(cluster);
      else memberExports.forget(name);
      return Promise.resolve();
    },
  };
  return { demand, controller };
}
