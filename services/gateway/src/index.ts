// The gateway is the control plane's end of agents' connections. All that an agent sends is outside input.
import type { AgentAuthority, Audit } from '@flotilla/auth';
import { DEFAULT_PROBE_SETTINGS } from '@flotilla/delivery';
import { parseMaxCapacity } from '@flotilla/kinds/cluster';
import { Dial, Enroll, type RpcHost, Sync, Tunnel } from '@flotilla/rpc';
import { agentAuthenticator } from './admission.ts';
import { openCaches } from './caches.ts';
import type { Gateway, GatewayPorts, GatewaySettings } from './context.ts';
import { enrollHandler, tokenAuthenticator } from './enrollment/handler.ts';
import { joinTokensController } from './join-tokens/controller.ts';
import { Leases } from './leases.ts';
import { gatewayMetrics } from './metrics.ts';
import { Sessions } from './session/sessions.ts';
import { Tunnels } from './tunnels.ts';

export type { GatewaySettings } from './context.ts';

export const DEFAULT_MAX_CAPACITY = 'cpu=2000,memory=16Ti,pods=50000,nvidia.com/gpu=1000,amd.com/gpu=1000';

export const DEFAULT_GATEWAY_SETTINGS: GatewaySettings = {
  ...DEFAULT_PROBE_SETTINGS,
  agentCertificateLifetime: 90 * 24 * 3_600_000,
  agentMaxCapacity: parseMaxCapacity(DEFAULT_MAX_CAPACITY),
};

export interface GatewayOptions extends Pick<Gateway, 'version' | 'interpret'> {
  readonly authority: AgentAuthority;
  readonly audit: Audit;
  /** HOST:PORT by which agents reach it. */
  readonly publicAddress: string;
}

export async function startGateway(
  ports: GatewayPorts,
  host: RpcHost,
  { publicAddress, ...options }: GatewayOptions,
  settings = DEFAULT_GATEWAY_SETTINGS,
): Promise<void> {
  const caches = openCaches(ports.cache);
  // Any replica serves any agent. The one partition is for cleaning up.
  const manager = await ports.controllers.start('gateway', { partitions: 1, address: host.address, publicAddress });
  manager.add(joinTokensController(caches, ports.clock));

  const gateway: Gateway = {
    ...options,
    ports,
    settings,
    caches,
    leases: new Leases(ports, caches, host.address, settings),
    metrics: gatewayMetrics(ports.metrics.registry, caches, () => sessions.size),
    recordEvent: (event) => manager.recordEvent(event),
  };
  const sessions: Sessions = new Sessions(gateway);
  const tunnels = new Tunnels(ports, sessions);
  const asAgent = agentAuthenticator(options.authority);
  host.handle(Enroll, enrollHandler(gateway), tokenAuthenticator(gateway));
  host.handleStream(Sync, sessions.serve, asAgent);
  host.handleStream(Tunnel, tunnels.accept, tunnels.expecting(asAgent));
  host.handleStream(Dial, tunnels.dial);
}
