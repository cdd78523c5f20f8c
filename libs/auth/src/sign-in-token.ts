// The token in a link that `flotilla console` prints, for a user whose own credential a link cannot or should not hold.
// It is signed and not stored, so that anyone can have one and none is left behind.
import { createHmac } from 'node:crypto';
import { FlotillaError, timestamp } from '@flotilla/base';
import { digestOfToken } from '@flotilla/kinds/access-token';
import { authenticated, type Caller } from './caller.ts';

export const SIGN_IN_LIFETIME_MS = 8 * 3_600_000;

interface Claims extends Pick<Caller, 'name' | 'groups'> {
  readonly expiresAt: number;
}

const signed = (payload: string, adminToken: string) =>
  `signin.${payload}.${createHmac('sha256', adminToken).update(`sign-in ${payload}`).digest('base64url')}`;

export const newSignInToken = ({ name, groups, expiresAt }: Claims, adminToken: string): string =>
  signed(Buffer.from(JSON.stringify({ name, groups, expiresAt })).toString('base64url'), adminToken);

export function holderOfSignInToken(token: string, adminToken: string, now: () => number): Caller | undefined {
  const payload = /^signin\.([\w-]+)\./.exec(token)?.[1];
  if (!payload || digestOfToken(token) !== digestOfToken(signed(payload, adminToken))) return undefined;
  const { name, groups, expiresAt } = JSON.parse(Buffer.from(payload, 'base64url').toString()) as Claims;
  const isValid = () => now() < expiresAt;
  if (!isValid()) throw new FlotillaError('Unauthorized', `the token expired at ${timestamp(expiresAt)}`);
  return authenticated(name, groups, isValid);
}
