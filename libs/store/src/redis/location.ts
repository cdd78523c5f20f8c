// From the URL that a user gives to what ioredis needs.
import { isIP } from 'node:net';
import { FlotillaError, trusting } from '@flotilla/base';
import type { RedisOptions } from 'ioredis';

const [REDIS_PORT, SENTINEL_PORT] = [6379, 26_379];
/** Not `URL`, which takes one host only. */
const FORM = /^redis(s?)(\+sentinel)?:\/\/(?:([^:@/]*)(?::(.*))?@)?([^@/?]+)(?:\/([^?]*))?(?:\?(.*))?$/s;
const HOST = /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::(\d{1,5}))?$/i;
const PARAMETERS = ['db', 'family', 'username', 'password'];
const SENTINEL_PARAMETERS = ['sentinelUsername', 'sentinelPassword'];

export interface RedisAccess {
  readonly url: string;
  /** In place of those in the URL. */
  readonly password?: string;
  readonly sentinelPassword?: string;
  /** PEM. Without `ca`, the system's authorities are trusted. */
  readonly tls?: { readonly ca?: string; readonly cert?: string; readonly key?: string };
  /** Where it keeps its files, if that is on this machine. A full disk can then be foreseen, and named. */
  readonly directory?: string;
}

export interface Location {
  /** For messages. It has no password. */
  readonly name: string;
  readonly options: Omit<RedisOptions, 'replyMapping'>;
}

const malformed = (why = '') =>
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
  if (!host || Number(port) > 65_535) throw malformed();
  return { host, port: Number(port) };
}

function databaseIn(text = ''): number {
  if (!/^\d{0,4}$/.test(text)) throw malformed('the database must be a number');
  return Number(text);
}

/** Not `URLSearchParams`, which would turn a password's + into a space. */
function parametersIn(query: string, known: readonly string[]): Partial<Record<string, string>> {
  const pairs = query
    .split('&')
    .filter(Boolean)
    .map((pair) => pair.split(/=(.*)/s, 2).map(unescaped));
  // The stray one is not named, as it may be the rest of a password.
  if (pairs.some(([name = '']) => !known.includes(name))) throw malformed(`its parameters are ${known.join(', ')}`);
  return Object.fromEntries(pairs) as Record<string, string>;
}

function familyIn(text = '0'): number {
  if (!/^[046]$/.test(text)) throw malformed('the family must be 4 or 6');
  return Number(text);
}

export function locate(access: RedisAccess): Location {
  const [, secure, viaSentinel, user = '', secret = '', hosts, path = '', query = ''] =
    FORM.exec(access.url.trim()) ?? [];
  if (!hosts) throw malformed();
  if (/[?&](sentinel)?(username|password)=/i.test(`${user}:${secret}`)) throw malformed('write @ as %40');
  if (!secure && Object.values(access.tls ?? {}).some(Boolean)) {
    throw new FlotillaError('BadRequest', 'certificates for Redis need a URL that starts with rediss');
  }
  const parameters = parametersIn(query, viaSentinel ? [...PARAMETERS, ...SENTINEL_PARAMETERS] : PARAMETERS);
  const tls = secure ? { ...access.tls, ...trusting(access.tls?.ca) } : undefined;
  const common = {
    username: unescaped(user) || parameters.username,
    password: access.password ?? (unescaped(secret) || parameters.password),
    family: familyIn(parameters.family),
  };

  if (!viaSentinel) {
    if (hosts.includes(',')) throw malformed('several hosts need redis+sentinel');
    const { host, port } = addressIn(hosts, REDIS_PORT);
    // Hosted services route by the name in the handshake, where an address may not stand.
    const servername = isIP(host) ? undefined : host;
    return {
      name: `Redis at ${host}:${port}`,
      options: { ...common, host, port, db: databaseIn(path || parameters.db), tls: tls && { ...tls, servername } },
    };
  }

  const [, name, database] = /^([^/]+)(?:\/(.*))?$/s.exec(path) ?? [];
  if (!name) throw malformed('the name of the primary is missing');
  return {
    name: `Redis "${unescaped(name)}" by the Sentinels at ${hosts}`,
    options: {
      ...common,
      sentinels: hosts.split(',').map((one) => addressIn(one, SENTINEL_PORT)),
      name: unescaped(name),
      db: databaseIn(database ?? parameters.db),
      sentinelUsername: parameters.sentinelUsername,
      sentinelPassword: access.sentinelPassword ?? parameters.sentinelPassword,
      tls,
      sentinelTLS: tls,
      enableTLSForSentinelMode: Boolean(secure),
    },
  };
}
