import { FlotillaError } from '@flotilla/base';
import { jsonEqual } from '@flotilla/base/json';
import { Cluster, DEFAULT_TOKEN_LIFETIME_MS, SYSTEM_LABELS } from '@flotilla/kinds/cluster';
import { CLUSTER_NAMESPACE } from '@flotilla/kinds/template';
import {
  conditionOf,
  controllerReference,
  isConditionTrue,
  keyOf,
  type ObjectName,
  type StringMap,
} from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { Api, poll } from '../../client/api.ts';
import { environmentProxyFor } from '../../client/environment-proxy.ts';
import type { CommandSpec } from '../../command-line/command.ts';
import { durationFlag, flag } from '../../command-line/flag.ts';
import { parseLabels, parseList } from '../../command-line/parsers.ts';
import { kubeconfigFlags } from '../flags.ts';
import { noteIfCapped, renewedFor, tokenLifetimeFlag } from './credentials.ts';
import { grantAccess } from './member-access.ts';
import { idOf, memberFlags, type MemberOptions, openMember } from './member.ts';

interface JoinOptions extends MemberOptions {
  readonly labels?: StringMap;
  readonly region?: string;
  readonly zone?: readonly string[];
  readonly provider?: string;
  readonly proxyUrl?: string;
  /** In milliseconds. */
  readonly tokenLifetime?: number;
}

async function checkIsNew(control: Api, name: string, id: string, secrets: readonly ObjectName[]): Promise<void> {
  const refuse = (message: string) => new FlotillaError('AlreadyExists', message);
  if (id === (await idOf(control))) throw refuse('--cluster-kubeconfig leads to the control plane itself');
  const clusters = await control.list(Cluster);
  const same = clusters.find(({ spec }) => spec.id === id);
  if (same) throw refuse(`this cluster has already joined, as "${same.metadata.name}"`);
  if (clusters.some(({ metadata }) => metadata.name === name)) throw refuse(`another cluster is named "${name}"`);
  for (const { metadata, spec } of clusters) {
    const taken = [spec.secretRef, spec.impersonatorSecretRef].find((one) =>
      secrets.some((secret) => jsonEqual(secret, one)),
    );
    if (taken) throw refuse(`cluster "${metadata.name}" uses Secret ${keyOf(taken)}: choose another name`);
  }
}

async function storeSecret(
  control: Api,
  owner: Cluster,
  name: ObjectName,
  lifetimeMs: number,
  stringData: object,
): Promise<void> {
  const metadata = {
    ...name,
    labels: SYSTEM_LABELS,
    annotations: renewedFor(lifetimeMs),
    ownerReferences: [controllerReference(owner)],
  };
  // One may be left from an earlier cluster of this name.
  await control.remove(builtIn.Secret, name);
  await control.create(builtIn.Secret, { metadata, stringData });
}

/** Unless told otherwise, the control plane takes the way to the member that has just worked from here. */
function proxyFor({ endpoint: { server, proxy } }: Api, { proxyUrl }: JoinOptions): string | undefined {
  if (proxyUrl !== undefined) return proxyUrl === 'none' ? undefined : proxyUrl;
  if (proxy && proxy.url === environmentProxyFor(server)) {
    const { host } = new URL(proxy.url);
    console.error(
      `note: the control plane will use your proxy, ${host}, for this cluster. --proxy-url sets another, or none`,
    );
  }
  return proxy?.url;
}

async function join(name: string, options: JoinOptions): Promise<void> {
  const { labels, region, zone: zones, provider, wait, tokenLifetime = DEFAULT_TOKEN_LIFETIME_MS } = options;
  const [control, member] = [await Api.open(options), await openMember(options)];
  const id = await idOf(member);

  const { server, ca, serverName, insecure } = member.endpoint;
  const secretRef = { namespace: CLUSTER_NAMESPACE, name };
  const impersonatorSecretRef = { namespace: CLUSTER_NAMESPACE, name: `${name}-impersonator` };
  await checkIsNew(control, name, id, [secretRef, impersonatorSecretRef]);
  const draft = {
    metadata: { name, labels },
    spec: {
      syncMode: 'Push',
      id,
      apiEndpoint: server,
      insecureSkipTLSVerification: insecure || undefined,
      proxyURL: proxyFor(member, options),
      secretRef,
      impersonatorSecretRef,
      region,
      zones,
      provider,
    },
  };
  // A name or a label that will be refused must not leave accounts behind on the member.
  await control.create(Cluster, draft, { dryRun: true });
  const { token, impersonator } = await grantAccess(member, name, tokenLifetime);
  noteIfCapped(token, tokenLifetime);
  const cluster = await control.create(Cluster, draft);
  try {
    await storeSecret(control, cluster, impersonatorSecretRef, tokenLifetime, { token: impersonator });
    await storeSecret(control, cluster, secretRef, tokenLifetime, { token, caBundle: ca, serverName });
  } catch (error) {
    await control.remove(Cluster, { name });
    throw error;
  }

  const read = async () => (await control.get(Cluster, { name })) ?? cluster;
  const isReady = wait > 0 && (await poll(wait, async () => isConditionTrue(await read(), 'Ready')));
  if (wait > 0 && !isReady) {
    const why = conditionOf(await read(), 'Responding')?.message ?? 'no executor has looked at it';
    throw new FlotillaError('ServiceUnavailable', `cluster "${name}" has joined, but is not ready: ${why}`);
  }
  console.log(`cluster "${name}" has joined${isReady ? ', and is ready' : ''}`);
}

export const joinCommand: CommandSpec = {
  usage: 'join <name>',
  description: 'add a cluster to the fleet',
  flags: [
    ...memberFlags({ required: true }),
    flag('--labels <labels>', 'labels for the Cluster, such as env=prod,tier=edge', parseLabels),
    flag('--region <name>', "the cluster's region"),
    flag('--zone <names>', 'its zones, separated by commas', parseList),
    flag('--provider <name>', 'its provider'),
    flag(
      '--proxy-url <url>',
      'the proxy by which the control plane reaches it, or "none" (default: the one used here)',
    ),
    tokenLifetimeFlag(),
    durationFlag('--wait', 'how long to wait for it to be ready; 0 does not', 30_000),
    ...kubeconfigFlags,
  ],
  examples: ['east --cluster-kubeconfig ~/.kube/config --cluster-context east --region us-east'],
  run: join,
};
