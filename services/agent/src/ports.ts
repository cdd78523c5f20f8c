import type { Duplex } from 'node:stream';
import type { Environment, Tasks } from '@flotilla/base';
import type { Customization } from '@flotilla/kinds/customization';
import type { Bootstrap } from '@flotilla/kinds/join-token';
import type { ObjectType } from '@flotilla/kube';
import type { KubeClient } from '@flotilla/kube-client';
import type { GatewayAccess, GatewayLink } from '@flotilla/rpc/agent';
import type { SlowRules } from '@flotilla/rules';
import type { Logger } from 'pino';
import type { Registry } from 'prom-client';
import type { CredentialStore, KeyPair } from './credentials.ts';
import type { AgentMetrics } from './metrics.ts';

export interface AgentPorts extends Environment {
  readonly log: Logger;
  readonly tasks: Tasks;
  readonly registry: Registry;
  /** Gives a new client of the member. */
  readonly connect: () => KubeClient;
  /** Gives a new connection to the gateway. */
  readonly link: (access: GatewayAccess) => GatewayLink;
  readonly credentialsIn: (client: KubeClient) => CredentialStore;
  readonly newKeyPair: () => KeyPair;
  /** A kind's bundled rules, with these scripts over them. */
  readonly rulesFor: (type: ObjectType, customizations: readonly Customization[]) => SlowRules;
  /** Answers the requests for the member that come through a tunnel. */
  readonly serveTunnel: (socket: Duplex) => void;
}

export interface AgentOptions {
  readonly cluster: string;
  readonly bootstrap: Bootstrap;
  /** Flotilla's. */
  readonly version: string;
  /** Tells this process from other replicas. */
  readonly instance: string;
  /** Where on the member it keeps its Lease and its saved Works. */
  readonly namespace: string;
  /** The only namespaces that it has rights to deliver to, if it has none to the whole cluster. */
  readonly namespaces?: readonly string[];
}

export interface Agent extends AgentPorts, AgentOptions {
  readonly metrics: AgentMetrics;
  /** For its own objects on the member. */
  readonly client: KubeClient;
}
