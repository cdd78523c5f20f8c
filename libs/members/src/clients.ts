import { connectTo, type KubeReader } from '@flotilla/kube-client';
import type { StreamClient } from '@flotilla/rpc';
import type { Ports } from '@flotilla/runtime';
import { memberRoutes } from './routes.ts';

/** A reply is read into memory, and a member could make it endless. */
const MAX_REPLY_BYTES = 64 << 20;

/** The client for the cluster of this name. It has the rights that Flotilla delivers with. */
export type MemberClients = (cluster: string) => KubeReader;

/** A client may be kept: each request goes by the cluster's address and credentials of that moment. */
export function memberClients(ports: Ports<'cache' | 'clock' | 'tasks'>, rpc: StreamClient): MemberClients {
  const routes = memberRoutes(ports, rpc, { role: 'executor', maxResponseSize: MAX_REPLY_BYTES });
  function connected(cluster: string) {
    const route = routes.to(cluster);
    return connectTo(route, ports.clock, () => route.dispatcher);
  }
  return (cluster) => ({
    request: async (...request) => connected(cluster).request(...request),
    async *stream(...request) {
      yield* connected(cluster).stream(...request);
    },
  });
}
