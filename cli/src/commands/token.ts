import { randomBytes } from 'node:crypto';
import { FlotillaError, timestamp } from '@flotilla/base';
import { AccessToken, digestOfToken, tokenFor } from '@flotilla/kinds/access-token';
import { pathOf } from '@flotilla/kube-client';
import { Api } from '../client/api.ts';
import type { KubeconfigChoice } from '../client/kubeconfig.ts';
import { formatTable } from '../terminal/table.ts';
import { formatKubeconfig } from '../write-kubeconfig.ts';

interface CreateOptions extends KubeconfigChoice {
  readonly user?: string;
  readonly groups?: readonly string[];
  /** In milliseconds. */
  readonly ttl?: number;
  readonly output: 'token' | 'kubeconfig';
}

/** The token is made here and printed once. The control plane gets only its digest. */
export async function createToken(name: string, options: CreateOptions): Promise<void> {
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

export async function listTokens(options: KubeconfigChoice): Promise<void> {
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

export async function revokeToken(name: string, options: KubeconfigChoice): Promise<void> {
  await (await Api.open(options)).request('DELETE', pathOf(AccessToken, { name }));
  console.log(`token "${name}" is revoked`);
}
