// What a process needs to know who is calling, to prove who it is, and to keep a record.
import { oidcAuthenticator, openAudit, openAuth, ServerTls } from '@flotilla/auth';
import { FlotillaError } from '@flotilla/base';
import type { Runtime } from '@flotilla/runtime/process';
import { readText } from '../files/read.ts';
import { type Credentials } from './credentials.ts';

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
