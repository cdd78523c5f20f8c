// A new join token, and the bootstrap file that carries it.
import { writeFile } from 'node:fs/promises';
import { authorityIdOf, certificatesIn, FlotillaError } from '@flotilla/base';
import { formatYaml } from '@flotilla/base/json';
import { type Cluster, parseMaxCapacity } from '@flotilla/kinds/cluster';
import {
  type Bootstrap,
  isJoinToken,
  type JoinTerms,
  joinTermsOf,
  joinTokenName,
  joinTokenSecret,
  newJoinToken,
} from '@flotilla/kinds/join-token';
import { controllerReference, type KubeObject, withMetadata } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import type { Option } from 'commander';
import type { Api } from '../../client/api.ts';
import { flag } from '../../command-line/flag.ts';
import { parseHostAndPort, parseInterval } from '../../command-line/parsers.ts';
import { whyFileFailed } from '../../files/read.ts';

export interface BootstrapOptions {
  readonly gateway?: string;
  /** In milliseconds. */
  readonly ttl: number;
  readonly maxCapacity?: string;
  readonly output?: string;
}

export const bootstrapFlags = (): Option[] => [
  flag('--gateway <host:port>', 'how agents reach the gateway (default: as the gateway says)', parseHostAndPort),
  flag('--ttl <duration>', 'how long the join token can be used', parseInterval).default(24 * 3_600_000, '24h'),
  flag('--max-capacity <amounts>', 'the most that its agent may report, such as cpu=64,memory=256Gi', (text) => {
    parseMaxCapacity(text);
    return text;
  }),
];

/** The token is not valid until it has been stored. */
export async function newBootstrap(control: Api, { gateway }: BootstrapOptions, cluster?: string): Promise<Bootstrap> {
  const { address, ca } = await control.ask('gateway', {});
  const chosen = gateway ?? address;
  if (!chosen) {
    throw new FlotillaError(
      'ServiceUnavailable',
      'the gateway service is not running: start it with flotilla serve gateway',
    );
  }
  return { cluster, gateway: chosen, token: newJoinToken(), ca };
}

/** A token that was lost would otherwise let its finder take the cluster's place. */
export async function revokeJoinTokensOf(control: Api, cluster: string): Promise<void> {
  for (const token of await joinTokensIn(control)) {
    if (joinTermsOf(token).cluster === cluster) await control.remove(builtIn.Secret, token.metadata);
  }
}

export const joinTokensIn = async (control: Api): Promise<KubeObject[]> =>
  (await control.list(builtIn.Secret, joinTokenName('').namespace)).filter(isJoinToken);

/** One for a single Cluster goes with it. */
export async function storeJoinToken(
  control: Api,
  { token, ca }: Bootstrap,
  terms: JoinTerms,
  owner?: Cluster,
): Promise<void> {
  const ownerReferences = owner && [{ ...controllerReference(owner), blockOwnerDeletion: undefined }];
  const secret = joinTokenSecret(token, { ...terms, authorities: certificatesIn(ca).map(authorityIdOf) });
  await control.create(builtIn.Secret, withMetadata(secret, { ownerReferences }));
}

export const formatBootstrap = (bootstrap: Bootstrap): string => formatYaml(bootstrap);

/** `-` is standard output. */
export async function writeBootstrap(path: string, bootstrap: Bootstrap): Promise<void> {
  if (path === '-') return void process.stdout.write(formatBootstrap(bootstrap));
  await writeFile(path, formatBootstrap(bootstrap), { mode: 0o600 }).catch((cause: unknown) => {
    throw new FlotillaError('BadRequest', `cannot write ${path}: ${whyFileFailed(cause)}`, { cause });
  });
}
