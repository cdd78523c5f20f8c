import type { ChannelOptions } from '@grpc/grpc-js';
import type * as wire from '../generated/messages.ts';
import { type ChannelTls, GrpcChannel } from '../grpc-channel.ts';
import { Enroll, Sync, Tunnel } from '../methods.ts';

export interface GatewayAccess extends ChannelTls {
  /** HOST:PORT. */
  readonly address: string;
  /** The URL of an HTTP proxy to go through. */
  readonly proxy?: string;
}

/** One connection from an agent to the gateway. */
export interface GatewayLink {
  enroll(token: string, request: wire.EnrollRequest, signal: AbortSignal): Promise<wire.EnrollResponse>;
  sync(requests: AsyncIterable<wire.SyncRequest>, signal: AbortSignal): AsyncIterable<wire.SyncResponse>;
  tunnel(requests: AsyncIterable<wire.TunnelRequest>, signal: AbortSignal): AsyncIterable<wire.TunnelResponse>;
  close(): void;
}

/** grpc-js reads only `https_proxy`, in lower case, and turns it into these options. */
function routeTo({ address, proxy }: GatewayAccess): [string, ChannelOptions] {
  if (!proxy) return [`dns:${address}`, {}];
  const { hostname, port, username, password } = new URL(proxy);
  const options = {
    'grpc.http_connect_target': `dns:${address}`,
    ...(username && { 'grpc.http_connect_creds': decodeURIComponent(`${username}:${password}`) }),
  };
  return [`dns:${hostname}:${port || 80}`, options];
}

export function linkToGateway(access: GatewayAccess): GatewayLink {
  const [target, route] = routeTo(access);
  const channel = new GrpcChannel(target, access, {
    ...route,
    'grpc.service_config_disable_resolution': 1,
    'grpc.enable_retries': 0,
  });
  return {
    enroll: (token, request, signal) =>
      channel.call(Enroll, request, { signal, headers: { authorization: `Bearer ${token}` } }),
    sync: (requests, signal) => channel.stream(Sync, requests, { signal }),
    tunnel: (requests, signal) => channel.stream(Tunnel, requests, { signal }),
    close: () => channel.close(),
  };
}
