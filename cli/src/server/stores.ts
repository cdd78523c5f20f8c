import { resolve } from 'node:path';
import { loadEncryptionKeys } from '@flotilla/auth';
import { FlotillaError, pause, Scope, systemEnvironment } from '@flotilla/base';
import type { Logger } from '@flotilla/runtime';
import { PrivateRedis, RedisStore, type RedisStoreOptions, type Store, upgradeStore } from '@flotilla/store';
import { readText } from '../files/read.ts';
import { encryptionKeysFor, keyFileOf } from './credentials.ts';
import { Encryption } from './encryption.ts';
import type { StoreOptions } from './flags.ts';
import type { Lifetime } from '../process/lifetime.ts';
import { keepReloading } from './reloading.ts';
import { together } from './security.ts';

const LIVENESS_INTERVAL_MS = 2000;

export const privateRedisDirectory = (dataDir: string): string => resolve(dataDir, 'redis');

export const noRedisProgram = (): FlotillaError =>
  new FlotillaError(
    'BadRequest',
    'neither redis-server nor valkey-server is on the PATH: install one, or pass --redis URL',
  );

/** With no `options.redis`, the URL is the private Redis's, to which the other flags do not apply. */
export async function redisAccess(url: string, options: StoreOptions & { redis?: string }): Promise<RedisStoreOptions> {
  const prefix = options.redisPrefix;
  if (!options.redis) return { url, prefix, directory: privateRedisDirectory(options.dataDir) };
  together('--redis-cert-file and --redis-key-file', options.redisCertFile, options.redisKeyFile);
  const [password, sentinelPassword, ca, cert, key] = await Promise.all(
    [
      options.redisPasswordFile,
      options.redisSentinelPasswordFile,
      options.redisCaFile,
      options.redisCertFile,
      options.redisKeyFile,
    ].map(async (file) => (file ? (await readText(file)).trim() : undefined)),
  );
  return { url, prefix, password, sentinelPassword, tls: { ca, cert, key }, replicas: options.redisWaitReplicas };
}

export interface OpenStore {
  readonly store: Store;
  /** A store in memory has none. */
  readonly encryption?: Encryption;
}

export async function openRedisStore(
  lifetime: Lifetime,
  log: Logger,
  url: string,
  options: StoreOptions & { redis?: string },
): Promise<OpenStore> {
  if (options.redisWaitReplicas && !options.redis) {
    throw new FlotillaError('BadRequest', '--redis-wait-replicas needs --redis: the private Redis has no replicas');
  }
  const [access, keys] = [await redisAccess(url, options), await encryptionKeysFor(options)];
  const [encryption, keyFile] = [new Encryption(keys, access), keyFileOf(options)];
  keepReloading(lifetime, log, keyFile, async () =>
    encryption.replace(await loadEncryptionKeys(keyFile, { make: false })),
  );
  const sealed = { ...access, envelope: encryption.envelope };
  await upgradeStore(sealed, () => log.info('upgrading the store: earlier releases can no longer use it'));
  const store = await RedisStore.open(sealed);
  lifetime.defer(() => store.close());
  await store.requirePermissions();
  await encryption.reencryptIfDue(store, lifetime.signal);
  const risks = await store.durabilityRisks();
  if (risks.length > 0) log.warn({ risks }, 'this Redis can lose acknowledged writes');
  return { store, encryption };
}

/** Runs a Redis in the data directory, starts it again if it dies, and returns its URL. */
export async function runPrivateRedis(
  lifetime: Lifetime,
  log: Logger,
  program: string,
  dataDir: string,
): Promise<string> {
  const redis = await PrivateRedis.open(program, privateRedisDirectory(dataDir));
  const scope = new Scope(lifetime.signal);
  async function supervise() {
    for (;;) {
      await pause(systemEnvironment.clock, LIVENESS_INTERVAL_MS, scope.signal);
      if (scope.ended()) return;
      try {
        const endOfLog = await redis.restartIfStopped();
        if (endOfLog) log.warn({ endOfLog }, 'Redis had stopped, and was started again');
      } catch (err) {
        log.error({ err }, 'cannot start Redis');
      }
    }
  }
  const supervising = supervise();
  lifetime.defer(async () => {
    scope.end();
    await supervising;
    await redis.stop();
  });
  return redis.url;
}
