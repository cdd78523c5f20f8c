// ServiceAccount tokens: what one says of itself, and how another is asked for.
import { FlotillaError } from '@flotilla/base';
import { numberAt, stringAt, tryParseJson } from '@flotilla/base/json';
import type { ObjectName } from '@flotilla/kube';
import { pathOf } from './client.ts';

/** Times are in milliseconds, by the issuer's clock. */
export interface TokenClaims {
  readonly account?: ObjectName;
  readonly issuedAt?: number;
  readonly expiresAt?: number;
}

/** The start of the year 10000, which no Kubernetes time can name. */
const END_OF_TIME_SECONDS = 253_402_300_800;

const payloadOf = (token: string) => tryParseJson(Buffer.from(token.split('.')[1] ?? '', 'base64url').toString());

/** Nothing is verified: that is for the member to do. A token that is no JWT has no claims. */
export function claimsOf(token: string): TokenClaims {
  const payload = payloadOf(token);
  const [, namespace, name] = /^system:serviceaccount:([^:]+):([^:]+)$/.exec(stringAt(payload, 'sub') ?? '') ?? [];
  const [issuedAt, expiresAt] = ['iat', 'exp']
    .map((claim) => numberAt(payload, claim) ?? NaN)
    .map((seconds) => (seconds > 0 && seconds < END_OF_TIME_SECONDS ? seconds * 1000 : undefined));
  return { account: name ? { namespace, name } : undefined, issuedAt, expiresAt };
}

/** The member may give it a shorter life than is asked for. */
export async function requestToken(
  post: (path: string, body: object) => Promise<unknown>,
  account: ObjectName,
  lifetimeMs: number,
): Promise<string> {
  const reply = await post(`${pathOf({ apiVersion: 'v1', plural: 'serviceaccounts' }, account)}/token`, {
    apiVersion: 'authentication.k8s.io/v1',
    kind: 'TokenRequest',
    spec: { expirationSeconds: Math.round(lifetimeMs / 1000) },
  });
  const token = stringAt(reply, 'status', 'token');
  if (!token) throw new FlotillaError('InternalError', 'the reply to a TokenRequest has no token');
  return token;
}
