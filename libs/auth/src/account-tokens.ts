// ServiceAccount tokens. They are JWTs with Kubernetes' claims, since tools read those, and only the control plane verifies them.
import { createHmac, createPrivateKey, hkdfSync, timingSafeEqual } from 'node:crypto';
import { acceptedIn, INTERNAL_NAME, mapRotation } from '@flotilla/base';
import { listAt, numberAt, objectAt, parseUntrustedJson, stringAt } from '@flotilla/base/json';
import type { Authorities } from './authorities.ts';
import { serviceAccountUser } from './caller.ts';
import type { KeyPair } from './certificates.ts';

/** The issuer of these tokens, and the audience that one needs to be taken here. */
export const API_AUDIENCE = `https://${INTERNAL_NAME}`;
const OF_SECRET = 'kubernetes.io/serviceaccount/';

interface Named {
  readonly name: string;
  readonly uid: string;
}

export interface AccountClaims {
  readonly namespace: string;
  readonly account: Named;
  /** The token ends with it. */
  readonly secret?: Named;
  readonly audiences: readonly string[];
  /** In seconds. A token that a Secret holds has none. */
  readonly life?: { readonly from: number; readonly until: number };
}

export interface AccountTokens {
  /** The same claims give the same token, on every replica. */
  sign(claims: AccountClaims): string;
  /** Nothing unless this control plane signed it. Whether it still holds is not looked at. */
  read(token: string): AccountClaims | undefined;
}

/** Signed by the current authority, and read by any that is trusted. */
export interface RotatingTokens extends AccountTokens {
  /** The id of the authority that has signed it. */
  issuerOf(token: string): string | undefined;
}

const encode = (value: object) => Buffer.from(JSON.stringify(value)).toString('base64url');
const HEADER = encode({ alg: 'HS256', typ: 'JWT' });

function payloadOf({ namespace, account, secret, audiences, life }: AccountClaims): object {
  return {
    iss: API_AUDIENCE,
    sub: serviceAccountUser(namespace, account.name),
    aud: audiences,
    'kubernetes.io': { namespace, serviceaccount: account, secret },
    ...(life
      ? { iat: life.from, exp: life.until }
      : {
          [`${OF_SECRET}namespace`]: namespace,
          [`${OF_SECRET}secret.name`]: secret?.name,
          [`${OF_SECRET}service-account.name`]: account.name,
          [`${OF_SECRET}service-account.uid`]: account.uid,
        }),
  };
}

function claimsIn(payload: unknown): AccountClaims {
  const about = objectAt(payload, 'kubernetes.io');
  const named = (field: string) => ({
    name: stringAt(about, field, 'name') ?? '',
    uid: stringAt(about, field, 'uid') ?? '',
  });
  const [from = 0, until] = [numberAt(payload, 'iat'), numberAt(payload, 'exp')];
  return {
    namespace: stringAt(about, 'namespace') ?? '',
    account: named('serviceaccount'),
    secret: objectAt(about, 'secret') && named('secret'),
    audiences: listAt(payload, 'aud').map(String),
    life: until === undefined ? undefined : { from, until },
  };
}

/** Whether some Flotilla made it, by its own word. */
export const looksLikeAccountToken = (token: string): boolean =>
  token.startsWith(`${HEADER}.`) &&
  Buffer.from(token.split('.')[1] ?? '', 'base64url').includes(`"iss":"${API_AUDIENCE}"`);

/** The key is derived from the authority's, which every service already has. */
export function accountTokens(authority: KeyPair): AccountTokens {
  const { d = '' } = createPrivateKey(authority.key).export({ format: 'jwk' });
  const key = Buffer.from(hkdfSync('sha256', d, '', 'service account tokens', 32));
  const signed = (payload: string) =>
    `${HEADER}.${payload}.${createHmac('sha256', key).update(`${HEADER}.${payload}`).digest('base64url')}`;
  return {
    sign: (claims) => signed(encode(payloadOf(claims))),
    read(token) {
      const [, payload = ''] = token.split('.');
      const [given, expected] = [Buffer.from(token), Buffer.from(signed(payload))];
      if (given.length !== expected.length || !timingSafeEqual(given, expected)) return undefined;
      return claimsIn(parseUntrustedJson(Buffer.from(payload, 'base64url').toString()));
    },
  };
}

export function rotatingTokens(authorities: Authorities): RotatingTokens {
  const derive = () => mapRotation(authorities.rotation, (one) => ({ id: one.id, tokens: accountTokens(one) }));
  let issuers = derive();
  authorities.onChange(() => (issuers = derive()));
  return {
    sign: (claims) => issuers.current.tokens.sign(claims),
    read: (token) => acceptedIn(issuers).flatMap(({ tokens }) => tokens.read(token) ?? [])[0],
    issuerOf: (token) => acceptedIn(issuers).find(({ tokens }) => tokens.read(token))?.id,
  };
}
