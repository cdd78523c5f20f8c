import { FlotillaError, hasCode, ignoring } from '@flotilla/base';
import { agentOf, Cluster, executionNamespace, isUp } from '@flotilla/kinds/cluster';
import { Work } from '@flotilla/kinds/work';
import { uidOf } from '@flotilla/kube';
import { Api, poll } from '../../client/api.ts';
import type { CommandSpec } from '../../command-line/command.ts';
import { durationFlag, flag } from '../../command-line/flag.ts';
import { parseSwitch } from '../../command-line/parsers.ts';
import { kubeconfigFlags } from '../flags.ts';
import { removeAgent } from './agent-install.ts';
import { revokeAccess } from './member-access.ts';
import { idOf, memberFlags, type MemberOptions, openMember } from './member.ts';

/** The member, if it answers. It must be the right one, since accounts are about to be deleted there. */
async function reachMember({ metadata, spec }: Cluster, options: MemberOptions): Promise<Api | undefined> {
  const member = await openMember(options);
  const id = await idOf(member).catch((error: unknown) => {
    if (!hasCode(error, 'ServiceUnavailable', 'InternalError')) throw error;
    console.error(`warning: Flotilla's accounts stay on ${error.message}`);
  });
  if (id && spec.id && id !== spec.id) {
    throw new FlotillaError(
      'BadRequest',
      `${member.endpoint.server} is not the cluster that joined as "${metadata.name}"`,
    );
  }
  return id ? member : undefined;
}

/** For either mode, since the cluster may have been in both. */
async function cleanUp(member: Api, name: string): Promise<void> {
  await revokeAccess(member, name);
  await removeAgent(member, name).catch((error: unknown) => {
    if (!hasCode(error, 'Forbidden')) throw error;
    console.error(`warning: any agent stays on ${error.message}`);
  });
}

async function stripFinalizers(control: Api, name: string): Promise<void> {
  const bare = { metadata: { finalizers: null } };
  for (const { metadata } of await control.list(Work, executionNamespace(name))) {
    await control.patch(Work, metadata, bare).catch(ignoring('NotFound'));
  }
  await control.patch(Cluster, { name }, bare).catch(ignoring('NotFound'));
}

async function unjoin(name: string, options: MemberOptions & { readonly force?: boolean }): Promise<void> {
  const { clusterKubeconfig, clusterContext, wait, force } = options;
  const control = await Api.open(options);
  const cluster = await control.get(Cluster, { name });
  const knowsMember = (clusterKubeconfig ?? clusterContext) !== undefined;
  if (!cluster) {
    if (!knowsMember) throw new FlotillaError('NotFound', `there is no cluster "${name}"`);
    await cleanUp(await openMember(options), name);
    console.log(`there is no cluster "${name}", and the member now has no account for it`);
    return;
  }
  const member = knowsMember ? await reachMember(cluster, options) : undefined;

  await control.remove(Cluster, { name });
  let last = cluster;
  const isGone = await poll(wait, async () => {
    const current = await control.get(Cluster, { name });
    last = current ?? last;
    return !current || uidOf(current) !== uidOf(cluster);
  });
  if (!isGone && !force) {
    const left = (await control.list(Work, executionNamespace(name))).length;
    const advice = 'Run this again to go on waiting, or with --force to leave their copies on the member';
    throw new FlotillaError('ServiceUnavailable', `cluster "${name}" is still leaving, with ${left} Works. ${advice}`);
  }
  if (!isGone) await stripFinalizers(control, name);
  if (member) await cleanUp(member, name);
  const isClean = isGone && isUp(last) && isUp(cluster);
  console.log(`cluster "${name}" has left${isClean ? '' : '; copies that could not be removed stay on it'}`);
  if (agentOf(cluster) && !member) console.error('note: remove its agent, or run this again with --cluster-kubeconfig');
}

export const unjoinCommand: CommandSpec = {
  usage: 'unjoin <name>',
  description: "take a cluster out of the fleet, and Flotilla's copies off it",
  flags: [
    ...memberFlags({ required: false }),
    durationFlag('--wait', 'how long to wait for its copies to be removed', 120_000),
    flag('--force [on]', 'after that, leave the remaining copies on the member', parseSwitch),
    ...kubeconfigFlags,
  ],
  examples: ['east --cluster-kubeconfig east.yaml', 'dead --wait 0 --force'],
  run: unjoin,
};
