import { randomBytes } from 'node:crypto';
import { FlotillaError, timestamp } from '@flotilla/base';
import { AccessToken, digestOfToken, tokenFor } from '@flotilla/kinds/access-token';
import { pathOf } from '@flotilla/kube-client';
import { Api } from '../client/api.ts';
import { formatKubeconfig } from '../client/format-kubeconfig.ts';
import type { KubeconfigChoice } from '../client/kubeconfig.ts';
import type { CommandSpec } from '../command-line/command.ts';
import { flag } from '../command-line/flag.ts';
import { parseList, parseMilliseconds } from '../command-line/parsers.ts';
import { formatTable } from '../terminal/table.ts';
import { kubeconfigFlags } from './flags.ts';

interface CreateOptions extends KubeconfigChoice {
  readonly user?: string;
  readonly groups?: readonly string[];
  /** In milliseconds. */
  readonly ttl?: number;
  readonly output: 'token' | 'kubeconfig';
}

/** The token is made here and printed once. The control plane gets only its digest. */
async function createToken(name: string, options: CreateOptions): Promise<void> {
  const { user = name, groups, ttl, output } = options;
  if (ttl === 0) {
    throw new FlotillaError('BadRequest', '--ttl must be more than 0; without it, a token does not expire');
  }
  const api = await Api.open(options);
  const token = tokenFor(name, randomBytes(32).toString('hex'));
  const expiresAt = ttl ? timestamp(Date.now() + ttl + 999) : undefined;
  await api.create(AccessToken, {
    metadata: { name },
    spec: { user, groups, expiresAt, sha256: digestOfToken(token) },
  });
  process.stdout.write(output === 'token' ? `${token}\n` : formatKubeconfig({ flotilla: { ...api.endpoint, token } }));
}

async function listTokens(options: KubeconfigChoice): Promise<void> {
  const tokens = await (await Api.open(options)).list(AccessToken);
  const rows = tokens.map(({ metadata, spec }) => [
    metadata.name,
    spec.user,
    spec.groups?.join(',') ?? '',
    metadata.creationTimestamp ?? '',
    spec.expiresAt ?? 'never',
  ]);
  console.log(formatTable(['NAME', 'USER', 'GROUPS', 'CREATED', 'EXPIRES'], rows));
}

async function revokeToken(name: string, options: KubeconfigChoice): Promise<void> {
  await (await Api.open(options)).request('DELETE', pathOf(AccessToken, { name }));
  console.log(`token "${name}" is revoked`);
}

const createCommand: CommandSpec = {
  usage: 'create <name>',
  description: 'make a token, and print it once',
  flags: [
    flag('--user <name>', "who its holder is (default: the token's name)"),
    flag('--groups <names>', 'the groups that they are in, separated by commas', parseList),
    flag('--ttl <duration>', 'how long it lasts, such as 720h (default: until it is revoked)', parseMilliseconds),
    flag('-o, --output <form>', 'what to print').choices(['token', 'kubeconfig']).default('token'),
    ...kubeconfigFlags,
  ],
  examples: ['ann --groups shop --ttl 720h -o kubeconfig >ann.kubeconfig'],
  run: createToken,
};

const listCommand: CommandSpec = {
  usage: 'list',
  description: 'list the tokens',
  flags: kubeconfigFlags,
  examples: [''],
  run: listTokens,
};

const revokeCommand: CommandSpec = {
  usage: 'revoke <name>',
  description: 'end a token at once',
  flags: kubeconfigFlags,
  examples: ['ann'],
  run: revokeToken,
};

export const tokenCommand: CommandSpec = {
  usage: 'token',
  description: 'make, list and revoke bearer tokens',
  examples: ['list'],
  subcommands: [createCommand, listCommand, revokeCommand],
};
