import { FlotillaError, timestamp } from '@flotilla/base';
import { Cluster } from '@flotilla/kinds/cluster';
import { joinTermsOf, joinTokenName } from '@flotilla/kinds/join-token';
import type { StringMap } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { Api } from '../../client/api.ts';
import type { KubeconfigChoice } from '../../client/kubeconfig.ts';
import type { CommandSpec } from '../../command-line/command.ts';
import { flag } from '../../command-line/flag.ts';
import { parseCount, parseLabels, parseSwitch } from '../../command-line/parsers.ts';
import { formatTable } from '../../terminal/table.ts';
import { kubeconfigFlags } from '../flags.ts';
import {
  bootstrapFlags,
  type BootstrapOptions,
  joinTokensIn,
  newBootstrap,
  storeJoinToken,
  writeBootstrap,
} from './bootstrap.ts';

interface CreateOptions extends KubeconfigChoice, BootstrapOptions {
  readonly uses: number;
  readonly needsApproval?: boolean;
  readonly labels?: StringMap;
}

async function create(options: CreateOptions): Promise<void> {
  const { uses, ttl, needsApproval, labels, maxCapacity } = options;
  if (uses === 0) throw new FlotillaError('BadRequest', '--uses must be 1 or more');
  const control = await Api.open(options);
  // A label that will be refused must be so now, and not when an agent joins.
  const metadata = { name: '', generateName: 'joining-', labels };
  await control.create(Cluster, { metadata, spec: { syncMode: 'Pull' } }, { dryRun: true });
  const bootstrap = await newBootstrap(control, options);
  await storeJoinToken(control, bootstrap, {
    usesLeft: uses,
    expiresAt: Date.now() + ttl,
    needsApproval,
    labels,
    maxCapacity,
  });
  await writeBootstrap('-', bootstrap);
}

const PREFIX = joinTokenName('');

async function list(options: KubeconfigChoice): Promise<void> {
  const rows = (await joinTokensIn(await Api.open(options))).map((secret) => {
    const { cluster = 'any', usesLeft, expiresAt, needsApproval } = joinTermsOf(secret);
    return [
      secret.metadata.name.slice(PREFIX.name.length),
      cluster,
      String(usesLeft),
      timestamp(expiresAt),
      needsApproval ? 'needed' : '',
    ];
  });
  console.log(formatTable(['ID', 'CLUSTER', 'USES LEFT', 'EXPIRES', 'APPROVAL'], rows));
}

async function revoke(token: string, options: KubeconfigChoice): Promise<void> {
  const [[id = ''], control] = [token.split('.'), await Api.open(options)];
  if (!(await control.get(builtIn.Secret, joinTokenName(id)))) {
    throw new FlotillaError('NotFound', `there is no join token "${id}"`);
  }
  await control.remove(builtIn.Secret, joinTokenName(id));
  console.log(`join token "${id}" is revoked; the clusters that have joined with it stay`);
}

export const joinTokenCommand: CommandSpec = {
  usage: 'join-token',
  description: 'make, list and revoke tokens with which many clusters join',
  examples: ['list'],
  subcommands: [
    {
      usage: 'create',
      description: 'make a token, and print its bootstrap file',
      flags: [
        flag('--uses <n>', 'how many clusters may join with it', parseCount).default(1),
        flag('--needs-approval [on]', 'each of them waits for flotilla accept', parseSwitch),
        flag('--labels <labels>', 'labels for their Clusters, such as env=prod,tier=edge', parseLabels),
        ...bootstrapFlags(),
        ...kubeconfigFlags,
      ],
      examples: ['--uses 50 --ttl 72h --needs-approval --labels tier=edge >stores.bootstrap'],
      run: create,
    },
    { usage: 'list', description: 'list the join tokens', flags: kubeconfigFlags, examples: [''], run: list },
    {
      usage: 'revoke <id>',
      description: 'end a join token at once',
      flags: kubeconfigFlags,
      examples: ['k3x9ab'],
      run: revoke,
    },
  ],
};
