import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { FlotillaError, pause, Scope, systemEnvironment } from '@flotilla/model';
import type { Logger } from '@flotilla/runtime';
import { encryptingEnvelope, PrivateRedis, RedisStore, sealWithCurrentKey, type Store } from '@flotilla/store';
import type { Lifetime } from './lifetime.ts';
import type { CommonOptions } from './options/server.ts';
import { encryptionKeysFor } from './security.ts';

const REVIVAL_INTERVAL = 2000;

export async function openRedisStore(
  { defer }: Lifetime,
  log: Logger,
  url: string,
  options: CommonOptions,
): Promise<Store> {
  if (!URL.canParse(url) || !/^rediss?:$/.test(new URL(url).protocol)) {
    throw new FlotillaError('BadRequest', '--redis must be a URL such as redis://:PASSWORD@HOST:6379');
  }
  const { redisPrefix: prefix, redisPasswordFile } = options;
  const withPassword = new URL(url);
  if (redisPasswordFile) withPassword.password = encodeURIComponent((await readFile(redisPasswordFile, 'utf8')).trim());
  const keys = await encryptionKeysFor(options);
  const store = await RedisStore.open({ url: withPassword.href, prefix, envelope: encryptingEnvelope(keys) });
  defer(() => store.close());
  await sealWithCurrentKey(store, keys);
  const risks = await store.durabilityRisks();
  if (risks.length > 0) log.warn({ risks }, 'this Redis can lose acknowledged writes');
  return store;
}

/** Runs a Redis in the data directory, starts it again if it dies, and returns its URL. */
export async function runPrivateRedis(
  lifetime: Lifetime,
  log: Logger,
  program: string,
  dataDir: string,
): Promise<string> {
  const redis = await PrivateRedis.open(program, resolve(dataDir, 'redis'));
  const scope = new Scope(lifetime.signal);
  async function supervise() {
    for (;;) {
      await pause(systemEnvironment.clock, REVIVAL_INTERVAL, scope.signal);
      if (scope.ended()) return;
      try {
        if (await redis.revive()) log.warn('Redis had stopped, and was started again');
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
