// The token in the link that `flotilla up` prints. It is derived and not stored, so that a start writes nothing.
import { createHmac } from 'node:crypto';
import { FlotillaError, timestamp } from '@flotilla/base';
import { digestOfToken } from '@flotilla/kinds/access-token';
import { authenticated, type Caller } from './caller.ts';

const LIFETIME_MS = 24 * 3_600_000;

/** The name by which a member may give the link rights. */
export const CONSOLE_USER = 'flotilla:console';

const tokenUntil = (adminToken: string, expiry: number) =>
  `console-${expiry}-${createHmac('sha256', adminToken).update(`console ${expiry}`).digest('hex').slice(0, 32)}`;

export const newConsoleToken = (adminToken: string, now: number): string =>
  tokenUntil(adminToken, Math.floor((now + LIFETIME_MS) / 1000));

/** Its holder may look at the whole fleet, and neither change anything nor read a Secret. */
export function holderOfConsoleToken(token: string, adminToken: string, now: () => number): Caller | undefined {
  const expiry = Number(/^console-(\d{1,12})-/.exec(token)?.[1]);
  const isValid = () => now() < expiry * 1000;
  if (Number.isNaN(expiry) || digestOfToken(token) !== digestOfToken(tokenUntil(adminToken, expiry))) return undefined;
  if (!isValid()) throw new FlotillaError('Unauthorized', `the token expired at ${timestamp(expiry * 1000)}`);
  return { ...authenticated(CONSOLE_USER, [], isValid), isConsoleReader: true };
}
