// The network service makes Services reachable across clusters, by copying their EndpointSlices.
import type { MemberWatches } from '@flotilla/members';
import type { Ports } from '@flotilla/runtime';

export async function startNetwork(ports: Ports<'controllers'>, _watches: MemberWatches): Promise<void> {
  await ports.controllers.start('network', { partitions: 1 });
}
