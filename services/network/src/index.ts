// The network service makes Services reachable across clusters, by copying their EndpointSlices.
import type { MemberWatches } from '@flotilla/members';
import type { Ports } from '@flotilla/runtime';
import { exportsController } from './exports/controller.ts';
import { openExportDemand } from './exports/demand.ts';
import { MemberExports } from './exports/member-exports.ts';
import { importsController } from './imports/controller.ts';
import { measureNetwork } from './metrics.ts';
import { openCaches } from './multi-cluster-services/caches.ts';
import { multiClusterServicesController } from './multi-cluster-services/controller.ts';
import { multiClusterServiceDemand } from './multi-cluster-services/demand.ts';
import { type SliceDemand, slicesController } from './slices/controller.ts';
import { MemberSlices } from './slices/member-slices.ts';

export async function startNetwork(
  ports: Ports<'cache' | 'controllers' | 'clock' | 'newUid' | 'tasks' | 'metrics' | 'log'>,
  watches: MemberWatches,
): Promise<void> {
  // One replica leads, so that a member is watched once.
  const manager = await ports.controllers.start('network', { partitions: 1 });
  const [memberSlices, memberExports] = [new MemberSlices(ports, watches), new MemberExports(ports, watches)];
  manager.sharding.changes.subscribe(() => {
    if (manager.sharding.hasGivenUp('')) for (const followed of [memberSlices, memberExports]) followed.followNone();
  });

  const caches = openCaches(ports.cache);
  measureNetwork(ports, caches, memberSlices);
  manager.add(multiClusterServicesController(ports, caches, memberSlices));

  const exported = openExportDemand(ports.cache, memberExports);
  manager.add(exported.controller);
  manager.add(exportsController(ports, memberSlices, exported.demand));
  manager.add(importsController(ports));

  const demands: SliceDemand[] = [multiClusterServiceDemand(caches), exported.demand];
  manager.add(slicesController(ports, memberSlices, demands));
}

/** For a plan, which has no members to collect from. The slices that are imported stay as they are. */
export async function startNetworkWithoutMembers(ports: Ports<'cache' | 'controllers' | 'clock'>): Promise<void> {
  (await ports.controllers.start('network', { partitions: 1 })).add(importsController(ports));
}
