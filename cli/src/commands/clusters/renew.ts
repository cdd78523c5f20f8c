import { FlotillaError, parseDuration, timestamp } from '@flotilla/base';
import { own } from '@flotilla/base/json';
import {
  Cluster,
  DEFAULT_TOKEN_LIFETIME_MS,
  MIN_TOKEN_LIFETIME_MS,
  SYSTEM_LABELS,
  TOKEN_LIFETIME,
} from '@flotilla/kinds/cluster';
import { controllerReference, keyOf, type ObjectName } from '@flotilla/kube';
import { claimsOf } from '@flotilla/kube-client';
import { builtIn } from '@flotilla/kube/built-in';
import { Api } from '../../client/api.ts';
import type { CommandSpec } from '../../command-line/command.ts';
import { kubeconfigFlags } from '../flags.ts';
import { noteIfCapped, renewedFor, tokenLifetimeFlag } from './credentials.ts';
import { grantAccess } from './member-access.ts';
import { idOf, memberFlags, type MemberOptions, openMember } from './member.ts';

type RenewOptions = Omit<MemberOptions, 'wait'> & { readonly tokenLifetime?: number };

/** Its tokens are about to be sent to the Cluster's endpoint. One that was registered by hand may have no id to go by. */
async function checkIsSame(member: Api, { metadata, spec }: Cluster): Promise<void> {
  const { server } = member.endpoint;
  if (spec.id ? spec.id === (await idOf(member)) : spec.apiEndpoint === server) return;
  throw new FlotillaError('BadRequest', `${server} is not the cluster that joined as "${metadata.name}"`);
}

async function lifetimeIn(control: Api, secret: ObjectName): Promise<number> {
  const annotations = (await control.get(builtIn.Secret, secret))?.metadata.annotations;
  const lifetimeMs = parseDuration(own(annotations, TOKEN_LIFETIME) ?? '') ?? 0;
  return lifetimeMs >= MIN_TOKEN_LIFETIME_MS ? lifetimeMs : DEFAULT_TOKEN_LIFETIME_MS;
}

async function renew(name: string, options: RenewOptions): Promise<void> {
  const [control, member] = [await Api.open(options), await openMember(options)];
  const cluster = await control.get(Cluster, { name });
  if (!cluster) throw new FlotillaError('NotFound', `there is no cluster "${name}"`);
  const { secretRef, impersonatorSecretRef } = cluster.spec;
  if (cluster.spec.syncMode === 'Pull') {
    const advice = `For a new agent, run flotilla join ${name} --pull --replace`;
    throw new FlotillaError('BadRequest', `the agent of cluster "${name}" renews its own certificate. ${advice}`);
  }
  if (!secretRef) throw new FlotillaError('BadRequest', `cluster "${name}" has no spec.secretRef`);
  await checkIsSame(member, cluster);

  const lifetimeMs = options.tokenLifetime ?? (await lifetimeIn(control, secretRef));
  const { token, impersonator } = await grantAccess(member, name, lifetimeMs);
  const annotations = renewedFor(lifetimeMs);
  const ownerReferences = [controllerReference(cluster)];
  async function store(secret: ObjectName, newToken: string, whenNew?: object): Promise<void> {
    const metadata = { ...secret, labels: SYSTEM_LABELS, ownerReferences };
    await control.ensure(builtIn.Secret, { metadata, stringData: whenNew });
    await control.patch(builtIn.Secret, secret, { metadata: { annotations }, stringData: { token: newToken } });
  }
  await store(secretRef, token, { caBundle: member.endpoint.ca, serverName: member.endpoint.serverName });
  if (impersonatorSecretRef && keyOf(impersonatorSecretRef) !== keyOf(secretRef)) {
    await store(impersonatorSecretRef, impersonator);
  }

  noteIfCapped(token, lifetimeMs);
  const { expiresAt } = claimsOf(token);
  console.log(
    `cluster "${name}" has new tokens${expiresAt ? `, which are renewed before ${timestamp(expiresAt)}` : ''}`,
  );
}

export const renewCommand: CommandSpec = {
  usage: 'renew <name>',
  description: 'give a cluster new tokens, such as after its own have expired',
  flags: [...memberFlags({ required: true }), tokenLifetimeFlag('as before'), ...kubeconfigFlags],
  examples: ['east --cluster-kubeconfig east.yaml'],
  run: renew,
};
