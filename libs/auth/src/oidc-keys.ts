// An issuer's signing keys. They are first asked for at a token, so an issuer that is down does not keep a server from starting.
import { type Clock, FlotillaError, messageOf, trusting } from '@flotilla/base';
import { stringAt } from '@flotilla/base/json';
import { createLocalJWKSet, type JSONWebKeySet, type JWTVerifyGetKey } from 'jose';
import { Agent, fetch } from 'undici';

const TIMEOUT_MS = 10_000;
/** Anyone can send a token of an unknown key, so those that arrive within this time wait and share one fetch. */
const FETCH_INTERVAL_MS = 2000;
/** How long a key that the issuer has withdrawn can still be taken. */
const MAX_AGE_MS = 10 * 60_000;

export function issuerKeys(issuer: string, ca: string | undefined, clock: Clock) {
  const dispatcher = new Agent({ connect: trusting(ca) });
  let keysUrl: string | undefined;
  let known: { keys: JWTVerifyGetKey; at: number } | undefined;
  /** Resolves when the issuer may next be asked. */
  let pause: Promise<unknown> = Promise.resolve();
  /** One that has not begun. One that has might have missed the caller's key. */
  let next: Promise<JWTVerifyGetKey> | undefined;

  async function get(url: string): Promise<unknown> {
    const reply = await fetch(url, { dispatcher, redirect: 'error', signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (reply.ok) return reply.json();
    await reply.body?.cancel();
    throw new Error(`${url} answered ${reply.status}`);
  }

  async function discover(): Promise<string> {
    const configuration = await get(`${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`);
    const url = stringAt(configuration, 'jwks_uri');
    if (stringAt(configuration, 'issuer') !== issuer || !url?.startsWith('https://')) {
      throw new Error('its configuration names another issuer, or no https jwks_uri');
    }
    return url;
  }

  async function load(): Promise<JWTVerifyGetKey> {
    try {
      keysUrl ??= await discover();
      known = { keys: createLocalJWKSet((await get(keysUrl)) as JSONWebKeySet), at: clock.monotonic() };
      return known.keys;
    } catch (cause) {
      keysUrl = undefined;
      throw new FlotillaError('ServiceUnavailable', `cannot get the keys of ${issuer}: ${messageOf(cause)}`, { cause });
    }
  }

  return {
    known: () => (known && clock.monotonic() < known.at + MAX_AGE_MS ? known.keys : undefined),

    /** The keys as the issuer has them at some time after this call. */
    fetch: () =>
      (next ??= pause.then(() => {
        next = undefined;
        const loading = load();
        pause = Promise.allSettled([loading, new Promise<void>((resolve) => clock.after(FETCH_INTERVAL_MS, resolve))]);
        return loading;
      })),
  };
}
