// The network service makes Services reachable across clusters, by copying their EndpointSlices.
import type { MemberWatches } from '@flotilla/members';
import type { Ports } from '@flotilla/runtime';
import { measureNetwork } from './metrics.ts';
import { openCaches } from './multi-cluster-services/caches.ts';
import { multiClusterServicesController } from './multi-cluster-services/controller.ts';
import { multiClusterServiceDemand } from './multi-cluster-services/demand.ts';
import { type SliceDemand, slicesController } from './slices/controller.ts';
import { MemberSlices } from './slices/member-slices.ts';

export async function startNetwork(
  ports: Ports<'cache' | 'controllers' | 'clock' | 'newUid' | 'tasks' | 'metrics'>,
  watches: MemberWatches,
): Promise<void> {
  // One replica leads, so that a member is watched once.
  const manager = await ports.controllers.start('network', { partitions: 1 });
  const memberSlices = new MemberSlices(ports, watches);
  manager.sharding.changes.subscribe(() => manager.sharding.hasGivenUp('') && memberSlices.followNone());

  const caches = openCaches(ports.cache);
  measureNetwork(ports, caches, memberSlices);
  manager.add(multiClusterServicesController(ports, caches, memberSlices));

  const demands: SliceDemand[] = [multiClusterServiceDemand(caches)];
  manager.add(slicesController(ports, memberSlices, demands));
}
