import { ServiceExport } from '@flotilla/kinds/service-export';
import { ServiceImport } from '@flotilla/kinds/service-import';
import { conditionOf } from '@flotilla/kube';
import { type Index, indexImportedSlices, type Ports } from '@flotilla/runtime';
import type { Caches } from './multi-cluster-services/caches.ts';
import type { MemberSlices } from './slices/member-slices.ts';

/** Each is read when it is asked for. Only the leader has watches, and the rest is the same on every replica. */
export function measureNetwork(
  { cache, metrics }: Ports<'cache' | 'metrics'>,
  caches: Caches,
  memberSlices: MemberSlices,
): void {
  const gauge = (name: string, help: string, read: () => number) =>
    metrics.measureAtScrape(`network_${name}`, help, [], () => [{ labels: {}, value: read() }]);
  const { multiClusterServices, collected, dispatched } = caches;
  const sizeOf = (index: Index<unknown>) => [...index.values()].reduce((sum, key) => sum + index.count(key), 0);
  const providers = () => multiClusterServices.values().flatMap(({ status }) => status?.providers ?? []);
  gauge('member_watches', "Open watches of members' EndpointSlices", () => memberSlices.size);
  gauge('collected_slices', "Providers' EndpointSlices that are recorded", () => sizeOf(collected));
  gauge('dispatched_slices', "Copies of them for MultiClusterServices' consumers", () => sizeOf(dispatched));
  gauge(
    'withdrawn_providers',
    'Providers of MultiClusterServices whose endpoints are withdrawn',
    () => providers().filter(({ withdrawn }) => withdrawn).length,
  );
  gauge(
    'services_without_endpoints',
    'MultiClusterServices with no ready endpoint',
    () => multiClusterServices.values().filter(({ status }) => status?.readyEndpoints === 0).length,
  );
  gauge(
    'services_failing',
    'MultiClusterServices with a condition that has failed',
    () =>
      multiClusterServices
        .values()
        .filter(({ status }) => status?.conditions?.some(({ reason }) => reason.endsWith('Failed'))).length,
  );

  const [exports, imports, imported] = [
    cache.view(ServiceExport),
    cache.view(ServiceImport),
    indexImportedSlices(cache),
  ];
  const unready = (objects: readonly ServiceExport[]) =>
    objects.filter((one) => conditionOf(one, 'Ready')?.status === 'False').length;
  gauge('imported_slices', "Exporters' EndpointSlices on the control plane", () => sizeOf(imported));
  gauge('exports_not_ready', 'ServiceExports whose Ready is false', () => unready(exports.values()));
  gauge('imports_not_ready', 'ServiceImports whose Ready is false', () => unready(imports.values()));
}
