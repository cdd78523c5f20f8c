import type { AgentAuthority, Audit } from '@flotilla/auth';
import type { ProbeSettings } from '@flotilla/delivery';
import type { KubeEvent } from '@flotilla/kube';
import type { Amounts } from '@flotilla/kube/resources';
import type { wire } from '@flotilla/rpc';
import type { Ports } from '@flotilla/runtime';
import type { Caches } from './caches.ts';
import type { Leases } from './leases.ts';
import type { GatewayMetrics } from './metrics.ts';

export type GatewayPorts = Ports<
  'cache' | 'controllers' | 'objects' | 'clock' | 'newUid' | 'tasks' | 'log' | 'metrics'
>;

export interface GatewaySettings extends ProbeSettings {
  /** In milliseconds. */
  readonly agentCertificateLifetime: number;
  /** For the resources that a Cluster sets no limit for. */
  readonly agentMaxCapacity: Amounts;
}

/** What the handlers of one replica share. */
export interface Gateway {
  readonly ports: GatewayPorts;
  readonly settings: GatewaySettings;
  /** Flotilla's. */
  readonly version: string;
  readonly caches: Caches;
  readonly leases: Leases;
  readonly metrics: GatewayMetrics;
  readonly authority: AgentAuthority;
  readonly audit: Audit;
  readonly recordEvent: (event: KubeEvent) => void;
  /** Calls the interpreter service. */
  readonly interpret: (request: wire.InterpretRequest, signal: AbortSignal) => Promise<wire.InterpretResponse>;
}
