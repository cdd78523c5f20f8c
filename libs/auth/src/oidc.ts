import { FlotillaError, messageOf, trusting } from '@flotilla/base';
import { stringAt } from '@flotilla/base/json';
import {
  createRemoteJWKSet,
  customFetch,
  decodeJwt,
  errors,
  type FetchImplementation,
  type JWTPayload,
  jwtVerify,
} from 'jose';
import { Agent, fetch } from 'undici';
import type { TokenAuthenticator } from './authenticator.ts';
import { authenticated, type Caller } from './caller.ts';

const TIMEOUT_MS = 10_000;
const ALGORITHMS = ['RS256', 'RS384', 'RS512', 'PS256', 'PS384', 'PS512', 'ES256', 'ES384', 'ES512', 'EdDSA'];

/** These mean what kube-apiserver's `--oidc-*` flags do. */
export interface OidcOptions {
  readonly issuer: string;
  readonly clientId: string;
  readonly ca?: string;
  readonly usernameClaim?: string;
  /** `-` is none. By default it is the issuer and `#`, unless the claim is `email`. */
  readonly usernamePrefix?: string;
  readonly groupsClaim?: string;
  readonly groupsPrefix?: string;
}

function issuerOf(token: string): string | undefined {
  try {
    return decodeJwt(token).iss;
  } catch {
    return undefined;
  }
}

function callerIn(claims: JWTPayload, options: OidcOptions, now: () => number): Caller {
  const { issuer, usernameClaim = 'sub', groupsClaim, groupsPrefix = '' } = options;
  const { usernamePrefix = usernameClaim === 'email' ? '-' : `${issuer}#` } = options;
  const subject = stringAt(claims, usernameClaim);
  if (!subject) throw new Error(`it has no "${usernameClaim}" claim`);
  if (usernameClaim === 'email' && (claims.email_verified ?? true) !== true) {
    throw new Error('its email is not verified');
  }
  const name = (usernamePrefix === '-' ? '' : usernamePrefix) + subject;
  if (name.startsWith('system:')) throw new Error('it names a system user');
  const groups = [groupsClaim ? claims[groupsClaim] : []].flat().filter((group) => typeof group === 'string');
  // Whoever can name a group at the issuer must not be able to name ours.
  const ordinary = groups.map((group) => groupsPrefix + group).filter((group) => !group.startsWith('system:'));
  return authenticated(name, ordinary, () => now() < (claims.exp ?? 0) * 1000);
}

export function oidcAuthenticator(options: OidcOptions, now: () => number): TokenAuthenticator {
  const { issuer, clientId, ca } = options;
  const dispatcher = new Agent({ connect: trusting(ca) });
  const get = (url: string) => fetch(url, { dispatcher, redirect: 'error', signal: AbortSignal.timeout(TIMEOUT_MS) });

  async function discover() {
    const reply = await get(`${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`);
    const configuration = await reply.json();
    const keysUrl = stringAt(configuration, 'jwks_uri');
    if (stringAt(configuration, 'issuer') !== issuer || !keysUrl?.startsWith('https://')) {
      throw new Error('its configuration names another issuer, or no https jwks_uri');
    }
    return createRemoteJWKSet(new URL(keysUrl), { [customFetch]: get as unknown as FetchImplementation });
  }

  // Asked for at the first token, so that an issuer that is down does not keep the server from starting.
  let keys: ReturnType<typeof discover> | undefined;
  const unreachable = (cause: unknown) =>
    new FlotillaError('ServiceUnavailable', `cannot get the keys of ${issuer}: ${messageOf(cause)}`, { cause });

  return async (token) => {
    if (issuerOf(token) !== issuer) return undefined;
    keys ??= discover().catch((cause: unknown) => {
      keys = undefined;
      throw unreachable(cause);
    });
    const refuse = (cause: unknown) =>
      new FlotillaError('Unauthorized', `the OIDC token is refused: ${messageOf(cause)}`);
    const expectations = {
      issuer,
      audience: clientId,
      algorithms: ALGORITHMS,
      requiredClaims: ['exp'],
      currentDate: new Date(now()),
    };
    const { payload } = await jwtVerify(token, await keys, expectations).catch((cause: unknown) => {
      throw cause instanceof errors.JOSEError ? refuse(cause) : unreachable(cause);
    });
    try {
      return callerIn(payload, options, now);
    } catch (cause) {
      throw refuse(cause);
    }
  };
}
