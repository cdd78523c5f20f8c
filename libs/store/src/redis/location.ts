// From the URL that a user gives to what ioredis needs.
import { FlotillaError } from '@flotilla/model';
import type { RedisOptions } from 'ioredis';

const [REDIS_PORT, SENTINEL_PORT] = [6379, 26_379];
/** Not `URL`, which takes one host only. */
const FORM = /^redis(s?)(\+sentinel)?:\/\/(?:([^:@/]*)(?::(.*))?@)?([^@/?]+)(?:\/([^?]*))?(?:\?(.*))?$/s;
const HOST = /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::(\d{1,5}))?$/i;

export interface RedisAccess {
  readonly url: string;
  /** In place of those in the URL. */
  readonly password?: string;
  readonly sentinelPassword?: string;
  /** PEM. Without `ca`, the system's authorities are trusted. */
  readonly tls?: { readonly ca?: string; readonly cert?: string; readonly key?: string };
}

export interface Location {
  /** For messages. It has no password. */
  readonly name: string;
  readonly options: Omit<RedisOptions, 'replyMapping'>;
}

const malformed = (why: string) =>
  new FlotillaError(
    'BadRequest',
    `--redis must be a URL such as redis://:PASSWORD@HOST:6379 or redis+sentinel://HOST:26379,HOST:26379/NAME${why && `: ${why}`}`,
  );

function unescaped(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    throw malformed('write % as %25');
  }
}

function addressIn(text: string, defaultPort: number) {
  const [, bracketed, host = bracketed, port = defaultPort] = HOST.exec(text) ?? [];
  if (!host || Number(port) > 65_535) throw malformed('');
  return { host, port: Number(port) };
}

function databaseIn(text = ''): number {
  if (!/^\d{0,4}$/.test(text)) throw malformed('the database must be a number');
  return Number(text);
}

export function locate(access: RedisAccess): Location {
  const [, secure, viaSentinel, user = '', secret = '', hosts, path = '', query] = FORM.exec(access.url) ?? [];
  if (!hosts) throw malformed('');
  if (!secure && Object.values(access.tls ?? {}).some(Boolean)) {
    throw new FlotillaError('BadRequest', 'certificates for Redis need a URL that starts with rediss');
  }
  const parameters = new URLSearchParams(query);
  const [username, password] = [unescaped(user), access.password ?? unescaped(secret)];
  const tlsTo = (host?: string) =>
    secure ? { ...access.tls, ...(host && /^[^:]*[a-z][^:]*$/i.test(host) && { servername: host }) } : undefined;

  if (!viaSentinel) {
    const address = addressIn(hosts, REDIS_PORT);
    // ioredis reads its own settings from the query.
    const options = { ...Object.fromEntries(parameters), ...address, tls: tlsTo(address.host) };
    return {
      name: `Redis at ${address.host}:${address.port}`,
      options: {
        ...options,
        ...(path && { db: databaseIn(path) }),
        ...(username && { username }),
        ...(password && { password }),
      },
    };
  }

  const [name, database] = path.split('/').map(unescaped);
  if (!name) throw malformed('the name of the primary is missing');
  const stray = [...parameters.keys()].find((key) => key !== 'sentinelUsername' && key !== 'sentinelPassword');
  if (stray) throw malformed('its parameters are sentinelUsername and sentinelPassword');
  return {
    name: `Redis "${name}" by the Sentinels at ${hosts}`,
    options: {
      sentinels: hosts.split(',').map((one) => addressIn(one, SENTINEL_PORT)),
      name,
      db: databaseIn(database),
      username,
      password,
      sentinelUsername: parameters.get('sentinelUsername') ?? undefined,
      sentinelPassword: access.sentinelPassword ?? parameters.get('sentinelPassword') ?? undefined,
      tls: tlsTo(),
      sentinelTLS: tlsTo(),
      enableTLSForSentinelMode: Boolean(secure),
    },
  };
}
