import { FlotillaError, messageOf } from '@flotilla/model';
import { Redis, type RedisOptions } from 'ioredis';

const COMMAND_TIMEOUT = 5000;
const LONGEST_RECONNECT_DELAY = 1000;
const OLDEST_MAJOR_VERSION = 7;
const DURABLE_SETTINGS = { appendonly: 'yes', appendfsync: 'always', 'maxmemory-policy': 'noeviction' };

/** Connects, or says why it cannot. From then on it reconnects by itself, and fails commands at once while it is down. */
export async function connect(url: string, options: Pick<RedisOptions, 'enableAutoPipelining'> = {}): Promise<Redis> {
  let connectedOnce = false;
  let lastError: unknown;
  const redis = new Redis(url, {
    ...options,
    lazyConnect: true,
    enableOfflineQueue: false,
    maxRetriesPerRequest: 0,
    // By default a command whose reply was lost is sent again, and so runs twice.
    autoResendUnfulfilledCommands: false,
    commandTimeout: COMMAND_TIMEOUT,
    retryStrategy: (attempts) => (connectedOnce ? Math.min(attempts * 100, LONGEST_RECONNECT_DELAY) : null),
  });
  redis.on('error', (error) => (lastError = error));
  try {
    await redis.connect();
  } catch (error) {
    const cause = lastError ?? error;
    const { host = '', port = 0 } = redis.options;
    throw new FlotillaError('ServiceUnavailable', `cannot use Redis at ${host}:${port}: ${messageOf(cause)}`, {
      cause,
    });
  }
  connectedOnce = true;
  return redis;
}

export async function requireSupportedVersion(redis: Redis): Promise<void> {
  const version = /^redis_version:(\S+)/m.exec(await redis.info('server'))?.[1] ?? 'unknown';
  if (parseInt(version) >= OLDEST_MAJOR_VERSION) return;
  throw new FlotillaError('BadRequest', `Redis ${OLDEST_MAJOR_VERSION}.0 or later is needed, and this is ${version}`);
}

/** The settings under which this Redis could lose an acknowledged write. */
export async function durabilityRisks(redis: Redis): Promise<string[]> {
  const risks = Object.entries(DURABLE_SETTINGS).map(async ([name, wanted]) => {
    // Hosted services often withhold CONFIG.
    const [, actual = 'unknown'] = (await redis.config('GET', name).catch(() => [])) as (string | undefined)[];
    return actual === wanted ? [] : [`${name} is ${actual}, not ${wanted}`];
  });
  return (await Promise.all(risks)).flat();
}
