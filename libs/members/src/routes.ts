// The way to each member's API server: directly for a Push cluster, and through its agent's tunnel for a Pull cluster.
import type { Socket } from 'node:net';
import { FlotillaError } from '@flotilla/base';
import { own } from '@flotilla/base/json';
import { changed } from '@flotilla/controller';
import { agentLeaseName, Cluster, isPull, LeaseMark } from '@flotilla/kinds/cluster';
import { keyOf } from '@flotilla/kube';
import { notFound } from '@flotilla/kube/kind';
import { dispatcherFor, type Endpoint, endpointOf, isSameAccess, secretField } from '@flotilla/kube-client';
import { Dial, type StreamClient } from '@flotilla/rpc';
import { tunnelSocket } from '@flotilla/rpc/agent';
import type { Ports } from '@flotilla/runtime';
import { type Dispatcher, Pool } from 'undici';
import { agentLeasesIn, credentialsIn } from './views.ts';

/** It has no token, since the agent adds its own. */
const THROUGH_TUNNEL: Endpoint = { server: 'http://agent' };

/** Also true of a cluster that has gone. */
const addressChanged = changed((cluster: Cluster) => isPull(cluster) || cluster.spec.apiEndpoint);

export interface MemberRoute extends Endpoint {
  readonly cluster: Cluster;
  readonly dispatcher: Dispatcher;
  /** For a route whose `token` is the impersonator's. */
  readonly executorToken?: string;
}

export interface RouteOptions {
  /** Whose token a Push cluster is sent. */
  readonly role: 'executor' | 'impersonator';
  /** A longer reply fails. */
  readonly maxResponseSize?: number;
}

export function memberRoutes(
  { cache, tasks }: Ports<'cache' | 'tasks'>,
  rpc: StreamClient,
  { role, ...limits }: RouteOptions = { role: 'impersonator' },
) {
  const [clusters, secrets, leases] = [cache.view(Cluster), credentialsIn(cache), agentLeasesIn(cache)];
  const open = new Map<string, { endpoint: Endpoint; dispatcher: Dispatcher }>();
  const close = (name: string) => {
    void open.get(name)?.dispatcher.destroy();
    open.delete(name);
  };
  // At once, or a watch would go on at the old address.
  clusters.subscribe((change) => addressChanged(change) && close(change.key));
  tasks.signal.addEventListener('abort', () => [...open.keys()].forEach(close));

  /** The agent's Lease says which gateway has its session, so any replica of any service finds it. */
  const gatewayOf = (cluster: string) =>
    own(leases.get(keyOf(agentLeaseName(cluster)))?.metadata.annotations, LeaseMark.gateway);

  const tunnelsTo = (cluster: string) =>
    new Pool(THROUGH_TUNNEL.server, {
      ...limits,
      connect(_options, connected) {
        const dial = (requests: AsyncIterable<object>, signal: AbortSignal) =>
          rpc.stream(gatewayOf(cluster) ?? '', Dial, requests, signal);
        // undici expects to be called back later.
        // eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- it needs only a Duplex
        queueMicrotask(() => connected(null, tunnelSocket({ cluster }, dial, tasks.signal) as Socket));
      },
    });

  function endpointFor(cluster: Cluster): Endpoint | { fault: string } {
    if (!isPull(cluster)) return endpointOf(cluster, (key) => secrets.get(key), role);
    return gatewayOf(cluster.metadata.name) ? THROUGH_TUNNEL : { fault: 'its agent has never connected' };
  }

  return {
    to(name: string): MemberRoute {
      const cluster = clusters.get(name);
      if (!cluster) throw notFound(Cluster, name);
      const endpoint = endpointFor(cluster);
      if ('fault' in endpoint) {
        throw new FlotillaError('ServiceUnavailable', `cluster "${name}" cannot be reached: ${endpoint.fault}`);
      }
      if (!isSameAccess(open.get(name)?.endpoint ?? endpoint, endpoint)) close(name);
      const dispatcher =
        open.get(name)?.dispatcher ?? (isPull(cluster) ? tunnelsTo(name) : dispatcherFor(endpoint, limits));
      open.set(name, { endpoint, dispatcher });
      const { secretRef } = cluster.spec;
      const executorToken =
        secretRef && !isPull(cluster) ? secretField(secrets.get(keyOf(secretRef)), 'token') : undefined;
      return { ...endpoint, cluster, dispatcher, executorToken };
    },
  };
}
