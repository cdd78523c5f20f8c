// What the control plane records of a cluster's agent, besides the Cluster's status.
import { own, stringAt } from '@flotilla/base/json';
import type { KubeObject, ObjectName } from '@flotilla/kube';
import { agentOf, type Cluster } from './kind.ts';

/** Where members' credentials and agents' Leases are kept. */
export const CLUSTER_NAMESPACE = 'karmada-cluster';

/** On a Cluster that has joined with a token which needs approval. Its agent is refused until this is removed. */
export const AWAITING_APPROVAL = 'flotilla.dev/awaiting-approval';

export const awaitsApproval = ({ metadata }: Cluster): boolean =>
  own(metadata.annotations, AWAITING_APPROVAL) !== undefined;

/** On an agent's Lease: the address of the gateway that it is connected to, and the id of that connection. */
export const LeaseMark = { gateway: 'flotilla.dev/gateway', session: 'flotilla.dev/session' } as const;

/** The namespace that an agent has on its member, unless it is given another. */
export const AGENT_NAMESPACE = 'flotilla-agent';
/** On the objects that an agent makes for itself there, with its cluster's name. */
export const AGENT_LABEL = 'flotilla.dev/agent';

export const agentLeaseName = (cluster: string): ObjectName => ({ namespace: CLUSTER_NAMESPACE, name: cluster });

/** By the control plane's clock. */
export const lastContactWith = (cluster: Cluster, lease: KubeObject | undefined): string | undefined =>
  stringAt(lease, 'spec', 'renewTime') ?? agentOf(cluster)?.lastContactTime;

/** Whether objects of this namespace can be delivered there. Those of cluster scope have none. */
export function takesNamespace(cluster: Cluster, namespace = ''): boolean {
  return agentOf(cluster)?.namespaces?.includes(namespace) ?? true;
}
