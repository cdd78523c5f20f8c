// What a process needs to know who is calling, to prove who it is, and to keep a record.
import { join } from 'node:path';
import {
  Authorities,
  loadCredentials,
  loadEncryptionKeys,
  oidcAuthenticator,
  openAudit,
  openAuth,
  readAuthorities,
  renewAuthority,
  ServerTls,
  type Tokens,
} from '@flotilla/auth';
import { FlotillaError, mapRotation } from '@flotilla/base';
import { jsonEqual } from '@flotilla/base/json';
import type { Logger } from '@flotilla/runtime';
import type { Runtime } from '@flotilla/runtime/process';
import { readText } from '../files/read.ts';
import type { Lifetime } from '../process/lifetime.ts';
import { keepReloading } from './reloading.ts';

export interface SecurityOptions {
  readonly dataDir: string;
  readonly host: string;
  readonly tlsNames?: readonly string[];
  readonly tlsCert?: string;
  readonly tlsKey?: string;
  readonly clientCa?: string;
  readonly auditLog?: string;
  readonly oidcIssuerUrl?: string;
  readonly oidcClientId?: string;
  readonly oidcCaFile?: string;
  readonly oidcUsernameClaim?: string;
  readonly oidcUsernamePrefix?: string;
  readonly oidcGroupsClaim?: string;
  readonly oidcGroupsPrefix?: string;
}

interface Credentials {
  readonly authorities: Authorities;
  readonly tokens: Tokens;
}

export const credentialsDirectory = (dataDir: string): string => join(dataDir, 'credentials');

export const defaultKeyFile = (dataDir: string): string => join(credentialsDirectory(dataDir), 'encryption.keys');

export async function openCredentials(dataDir: string): Promise<Credentials> {
  const directory = credentialsDirectory(dataDir);
  const { tokens } = await loadCredentials(directory);
  return { tokens, authorities: new Authorities(await renewAuthority(directory, Date.now())) };
}

/** The authorities follow their files from then on. */
export async function followCredentials(lifetime: Lifetime, log: Logger, dataDir: string): Promise<Credentials> {
  const [directory, credentials] = [credentialsDirectory(dataDir), await openCredentials(dataDir)];
  const { authorities } = credentials;
  let known = mapRotation(authorities.rotation, ({ cert, key }) => ({ cert, key }));
  keepReloading(lifetime, log, 'ca.crt and ca.key', async () => {
    const stored = await readAuthorities(directory);
    if (jsonEqual(stored, known)) return;
    authorities.replace(await renewAuthority(directory, Date.now()));
    known = stored;
    log.info(authorities.ids, 'the authorities have changed');
  });
  return credentials;
}

export async function encryptionKeysFor({
  dataDir,
  encryptionKeyFile,
}: {
  dataDir: string;
  encryptionKeyFile?: string;
}) {
  if (encryptionKeyFile) return loadEncryptionKeys(encryptionKeyFile, { make: false });
  await loadCredentials(credentialsDirectory(dataDir));
  return loadEncryptionKeys(defaultKeyFile(dataDir), { make: true });
}

export function together<T>(flags: string, a: T | undefined, b: T | undefined): [T, T] | undefined {
  if ((a === undefined) !== (b === undefined)) throw new FlotillaError('BadRequest', `${flags} go together`);
  return a === undefined || b === undefined ? undefined : [a, b];
}

async function externalAuthenticatorOf({ clock }: Runtime, options: SecurityOptions) {
  const [issuer, clientId] =
    together('--oidc-issuer-url and --oidc-client-id', options.oidcIssuerUrl, options.oidcClientId) ?? [];
  if (!issuer || !clientId) return undefined;
  if (!issuer.startsWith('https://')) throw new FlotillaError('BadRequest', '--oidc-issuer-url must be an https URL');
  const settings = {
    issuer,
    clientId,
    ca: options.oidcCaFile && (await readText(options.oidcCaFile)),
    usernameClaim: options.oidcUsernameClaim,
    usernamePrefix: options.oidcUsernamePrefix,
    groupsClaim: options.oidcGroupsClaim,
    groupsPrefix: options.oidcGroupsPrefix,
  };
  return oidcAuthenticator(settings, clock);
}

export async function startSecurity(runtime: Runtime, credentials: Credentials, options: SecurityOptions) {
  const { host, tlsNames = [], clientCa, auditLog = '-' } = options;
  const [cert, key] = together('--tls-cert and --tls-key', options.tlsCert, options.tlsKey) ?? [];
  return {
    tls: await ServerTls.start(runtime, {
      authorities: credentials.authorities,
      names: [host, ...tlsNames],
      files: cert && key ? { cert, key } : undefined,
      clientCa: clientCa && (await readText(clientCa)),
    }),
    auth: openAuth(runtime, credentials, await externalAuthenticatorOf(runtime, options)),
    audit: openAudit(runtime, auditLog),
  };
}
