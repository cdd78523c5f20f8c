import { FlotillaError, messageOf } from '@flotilla/base';
import { Redis } from 'ioredis';
import { diskIsFull, isDiskFull } from './disk.ts';
import { classify, CLOSED, type Failure, LOADING_DATA, unreachable } from './failures.ts';
import { locate, type Location, type RedisAccess } from './location.ts';

const COMMAND_TIMEOUT_MS = 5000;
const SENTINEL_TIMEOUT_MS = 2000;
const MAX_RECONNECT_DELAY_MS = 1000;
const MIN_MAJOR_VERSION = 7;

interface Link {
  readonly directory?: string;
  /** Why the connection was lost, or the last attempt at a new one failed. */
  outage?: Failure;
}
const links = new WeakMap<Redis, Link>();

/** Why a command failed, or with no cause why none can be sent. ioredis tells a command only that there is no connection. */
export function failureOf(redis: Redis, cause?: unknown): Failure {
  const [own, { directory, outage } = {}] = [classify(cause), links.get(redis)];
  if (own.reason !== 'Unreachable') return own;
  const { hasNotRun } = own;
  if (directory && isDiskFull(directory)) return { reason: 'DiskFailed', message: diskIsFull(directory), hasNotRun };
  return { ...(outage ?? own), hasNotRun };
}

/** A `catch` handler for a command that is safe to repeat. */
export const failing =
  (redis: Redis, lead = '') =>
  (cause?: unknown): never => {
    if (cause instanceof FlotillaError) throw cause;
    throw new FlotillaError('ServiceUnavailable', lead + failureOf(redis, cause).message, { cause });
  };

function recordOutages(redis: Redis, link: Link): void {
  links.set(redis, link);
  redis.on('ready', () => (link.outage = undefined));
  redis.on('sentinelError', (error: unknown) => (link.outage = classify(error)));
  redis.on('error', (error: unknown) => {
    const failure = classify(error);
    if (messageOf(error).startsWith('All sentinels')) link.outage ??= unreachable('no Sentinel names a primary');
    else if (!failure.message.endsWith(CLOSED)) link.outage = failure;
    // Redis does say that it has too many clients, but hangs up before ioredis has read that.
    else if (redis.status === 'connect') {
      link.outage ??= unreachable('it closes new connections, as it does at maxclients');
    }
  });
  // ioredis waits for a Redis that is loading, and does not say so.
  redis.on('connect', () => {
    redis.info('persistence').then(
      (info) => /^loading:1/m.test(info) && (link.outage = LOADING_DATA),
      () => undefined,
    );
  });
}

/** ioredis reports only that its connection to a Sentinel closed, be the cause a refusal or a certificate. */
async function sentinelFault({ options }: Location, error: unknown): Promise<unknown> {
  const { sentinels: [first] = [], tls, family } = options;
  if (!first || !/sentinel .* Connection is closed/.test(messageOf(error))) return undefined;
  const probe = new Redis({
    ...first,
    tls,
    family,
    lazyConnect: true,
    retryStrategy: null,
    connectTimeout: SENTINEL_TIMEOUT_MS,
    commandTimeout: SENTINEL_TIMEOUT_MS,
  });
  let fault: unknown;
  probe.on('error', (cause) => (fault ??= cause));
  await probe.connect().then(
    () => probe.disconnect(),
    () => undefined,
  );
  // A reply, such as a demand for the password, means that this is not what went wrong.
  if (!(fault instanceof Error) || fault.name === 'ReplyError') return undefined;
  return new Error(`sentinel ${first.host ?? ''}:${first.port ?? ''} because ${fault.message}`);
}

/** Connects, or says why it cannot. From then on it reconnects by itself, and fails commands at once while it is down. */
export async function connect(access: RedisAccess | string): Promise<Redis> {
  const given = typeof access === 'string' ? { url: access } : access;
  const location = locate(given);
  let connectedOnce = false;
  let lastError: unknown;
  let demotedAt = 0;
  const retryStrategy = (attempts: number) =>
    connectedOnce ? Math.min((attempts - 1) * 100, MAX_RECONNECT_DELAY_MS) : null;
  const redis = new Redis({
    ...location.options,
    lazyConnect: true,
    enableOfflineQueue: false,
    maxRetriesPerRequest: 0,
    // By default a command whose reply was lost is sent again, and so runs twice.
    autoResendUnfulfilledCommands: false,
    commandTimeout: COMMAND_TIMEOUT_MS,
    // A Redis that hangs is hung up on, so that later commands fail at once and a successor is looked for.
    socketTimeout: COMMAND_TIMEOUT_MS,
    connectTimeout: COMMAND_TIMEOUT_MS,
    retryStrategy,
    sentinelRetryStrategy: retryStrategy,
    sentinelReconnectStrategy: () => MAX_RECONNECT_DELAY_MS,
    sentinelCommandTimeout: SENTINEL_TIMEOUT_MS,
    failoverDetector: true,
    // The same name may by now lead to the new primary. Between tries, the old one still serves reads.
    reconnectOnError({ message }) {
      const isDue = message.includes('READONLY') && Date.now() > demotedAt + COMMAND_TIMEOUT_MS;
      if (isDue) demotedAt = Date.now();
      return isDue;
    },
  });
  for (const event of ['error', 'sentinelError']) {
    redis.on(event, (error: unknown) => (lastError = event === 'error' ? (lastError ?? error) : error));
  }
  recordOutages(redis, { directory: given.directory });
  try {
    await redis.connect();
    // ioredis would carry on in database 0.
    if (location.options.db) await redis.select(location.options.db);
  } catch (error) {
    if (redis.status !== 'end') redis.disconnect();
    const cause = (await sentinelFault(location, lastError)) ?? lastError ?? error;
    const why = classify(cause).message.replace(/^Redis is not reachable: /, '');
    throw new FlotillaError('ServiceUnavailable', `cannot use ${location.name}: ${why}`, { cause });
  }
  connectedOnce = true;
  return redis;
}

export async function requireSupportedVersion(redis: Redis): Promise<void> {
  const info = await redis.info('server').catch(failing(redis));
  if (/^\w+_mode:sentinel/m.test(info)) {
    throw new FlotillaError('BadRequest', 'this is a Sentinel, whose URL is redis+sentinel://HOST:PORT/NAME');
  }
  const version = /^redis_version:(\S+)/m.exec(info)?.[1] ?? 'unknown';
  if (parseInt(version) >= MIN_MAJOR_VERSION) return;
  throw new FlotillaError('BadRequest', `Redis ${MIN_MAJOR_VERSION}.0 or later is needed, and this is ${version}`);
}

export async function keysUnder(redis: Redis, prefix: string): Promise<string[]> {
  const found = new Set<string>();
  for await (const keys of redis.scanStream({ match: `${prefix}*`, count: 1000 }) as AsyncIterable<string[]>) {
    for (const key of keys) found.add(key);
  }
  return [...found];
}
