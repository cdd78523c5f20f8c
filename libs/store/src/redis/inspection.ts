// What Redis says of itself. Nothing here writes.
import type { Redis } from 'ioredis';
import { failing } from './connection.ts';

export interface RedisReport {
  /** The fields of INFO. */
  readonly info: Readonly<Record<string, string>>;
  /** Nothing if CONFIG is withheld, as hosted services often do. */
  readonly appendfsync?: string;
  /** Likewise. */
  readonly replTimeoutSeconds?: number;
  /** How many replicas must confirm a write. */
  readonly leastReplicas: number;
  readonly diskWarning?: string;
}

async function settingOf(redis: Redis, name: string): Promise<string | undefined> {
  const [, value] = (await redis.config('GET', name).catch(() => [])) as (string | undefined)[];
  return value;
}

export async function inspect(redis: Redis, leastReplicas: number): Promise<RedisReport> {
  if (redis.status !== 'ready') failing(redis)();
  const [text, appendfsync, replTimeout] = await Promise.all([
    redis.info(),
    settingOf(redis, 'appendfsync'),
    settingOf(redis, 'repl-timeout'),
  ]).catch(failing(redis));
  const fields = [...text.matchAll(/^(\w+):(.*)$/gm)].map(([, name = '', value = '']) => [name, value] as const);
  const replTimeoutSeconds = replTimeout === undefined ? undefined : Number(replTimeout);
  return { info: Object.fromEntries(fields), appendfsync, replTimeoutSeconds, leastReplicas };
}

/** The settings under which this Redis could lose an acknowledged write. */
export function durabilityRisks({ info, appendfsync }: RedisReport): string[] {
  const settings = [
    ['appendonly', info.aof_enabled && (info.aof_enabled === '1' ? 'yes' : 'no'), 'yes'],
    ['appendfsync', appendfsync, 'always'],
    ['maxmemory-policy', info.maxmemory_policy, 'noeviction'],
  ] as const;
  return settings.flatMap(([name, actual = 'unknown', wanted]) =>
    actual === wanted ? [] : `${name} is ${actual}, not ${wanted}`,
  );
}
