import { FlotillaError } from '@flotilla/base';
import { AWAITING_APPROVAL, awaitsApproval, Cluster } from '@flotilla/kinds/cluster';
import { Api } from '../../client/api.ts';
import type { KubeconfigChoice } from '../../client/kubeconfig.ts';
import type { CommandSpec } from '../../command-line/command.ts';
import { kubeconfigFlags } from '../flags.ts';

async function accept(name: string, options: KubeconfigChoice): Promise<void> {
  const control = await Api.open(options);
  const cluster = await control.get(Cluster, { name });
  if (!cluster) throw new FlotillaError('NotFound', `there is no cluster "${name}"`);
  if (!awaitsApproval(cluster)) {
    console.log(`cluster "${name}" needs no approval`);
    return;
  }
  await control.patch(Cluster, { name }, { metadata: { annotations: { [AWAITING_APPROVAL]: null } } });
  console.log(`cluster "${name}" is accepted`);
}

export const acceptCommand: CommandSpec = {
  usage: 'accept <name>',
  description: 'approve a cluster that has asked to join; unjoin turns it down',
  flags: kubeconfigFlags,
  examples: ['store-17'],
  run: accept,
};
