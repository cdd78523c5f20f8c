// How the agent reaches its member: by a kubeconfig, or as its pod's service account.
import { isIP } from 'node:net';
import { FlotillaError, type Tasks } from '@flotilla/base';
import { connectTo, type Endpoint, type KubeClient } from '@flotilla/kube-client';
import type { Logger } from '@flotilla/runtime/log';
import { loadKubeconfig } from '../client/kubeconfig.ts';
import { readText } from '../files/read.ts';

const ACCOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';
/** A kubelet replaces the token in its file, and an exec plugin's expires. */
const REFRESH_INTERVAL_MS = 60_000;

export interface MemberChoice {
  readonly clusterKubeconfig?: string;
  readonly clusterContext?: string;
}

async function inClusterEndpoint(): Promise<Endpoint> {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port = '443' } = process.env;
  if (!host) throw new FlotillaError('BadRequest', 'outside a pod, give --cluster-kubeconfig');
  const [ca, token] = await Promise.all([readText(`${ACCOUNT}/ca.crt`), readText(`${ACCOUNT}/token`)]);
  return { server: `https://${isIP(host) === 6 ? `[${host}]` : host}:${port}`, ca, token: token.trim() };
}

export async function openMemberAccess({ tasks, log }: { tasks: Tasks; log: Logger }, choice: MemberChoice) {
  const { clusterKubeconfig: kubeconfig, clusterContext: context } = choice;
  const load = () => ((kubeconfig ?? context) ? loadKubeconfig({ kubeconfig, context }) : inClusterEndpoint());
  let endpoint: Endpoint = await load();
  const clients = new Set<KubeClient>();
  tasks.every(REFRESH_INTERVAL_MS, async () => {
    try {
      endpoint = { ...endpoint, token: (await load()).token };
      for (const client of clients) client.useToken(endpoint.token);
    } catch (err) {
      log.warn({ err }, "cannot read the member's token again");
    }
  });
  return {
    endpoint: () => endpoint,
    connect: (): KubeClient => {
      const client = connectTo(endpoint);
      clients.add(client);
      return { ...client, close: () => (clients.delete(client), client.close()) };
    },
  };
}
