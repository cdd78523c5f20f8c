// What Redis says of itself. Nothing here writes.
import { FlotillaError, messageOf } from '@flotilla/base';
import type { Redis } from 'ioredis';

export interface RedisReport {
  /** The fields of INFO. */
  readonly info: Readonly<Record<string, string>>;
  /** Nothing if CONFIG is withheld, as hosted services often do. */
  readonly appendfsync?: string;
  /** How many replicas must confirm a write. */
  readonly leastReplicas: number;
}

export async function settingOf(redis: Redis, name: string): Promise<string | undefined> {
  const [, value] = (await redis.config('GET', name).catch(() => [])) as (string | undefined)[];
  return value;
}

export async function inspect(redis: Redis, leastReplicas: number): Promise<RedisReport> {
  if (redis.status !== 'ready') throw new FlotillaError('ServiceUnavailable', 'Redis is not reachable');
  const [text, appendfsync] = await Promise.all([redis.info(), settingOf(redis, 'appendfsync')]).catch(
    (cause: unknown) => {
      throw new FlotillaError('ServiceUnavailable', `Redis failed: ${messageOf(cause)}`, { cause });
    },
  );
  const fields = [...text.matchAll(/^(\w+):(.*)$/gm)].map(([, name = '', value = '']) => [name, value] as const);
  return { info: Object.fromEntries(fields), appendfsync, leastReplicas };
}
