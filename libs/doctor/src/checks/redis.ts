import type { Facts, RedisFacts } from '../facts.ts';
import { failed, type Finding, passed, unknown, warning } from '../finding.ts';
import { isRedisFull } from '../redis-figures.ts';

/** It must be longer than the 10 s between a primary's pings. */
const MAX_REPL_TIMEOUT_SECONDS = 15;

export const redisUnreachable = (cause: string): Finding =>
  failed(
    'RedisUnreachable',
    `The api cannot use Redis: ${cause}.`,
    'Fix that. Members keep running, and Flotilla goes on by itself once it is back.',
  );

export const NEEDS_REDIS = unknown('NeedsRedis', 'This cannot be checked until Redis works.', 'Fix Redis first.');

/** Probes and agents' contacts are then not recorded, so what is stored of them says nothing of now. */
export const isStoreStopped = ({ redis }: Pick<Facts, 'redis'>): boolean =>
  redis !== undefined && ('fault' in redis || redis.refusal !== undefined);

/** Only Redis can give up a replica's connection that has gone silent, and writes that wait for replicas fail until it does. */
function checkReplTimeout({ leastReplicas, replTimeoutSeconds: seconds = 0 }: RedisFacts): Finding | undefined {
  if (leastReplicas === 0 || seconds <= MAX_REPL_TIMEOUT_SECONDS) return undefined;
  return warning(
    'ReplTimeoutLong',
    `repl-timeout is ${seconds} s, so writes can stop for that long if its connections to its replicas go silent.`,
    `Set \`repl-timeout ${MAX_REPL_TIMEOUT_SECONDS}\` on every Redis server.`,
  );
}

export function checkRedis({ redis }: Pick<Facts, 'redis'>): Finding[] {
  if (!redis) {
    const advice = 'Install `redis-server` or `valkey-server`, or pass `--redis URL`.';
    return [warning('InMemory', 'There is no Redis, so nothing is kept when this process stops.', advice)];
  }
  if ('fault' in redis) {
    const advice = "Look at the network between them, at Redis's CPU and disk, and at `redis-cli SLOWLOG GET`.";
    return [redis.isSlow ? failed('RedisSlow', `${redis.fault}.`, advice) : redisUnreachable(redis.fault)];
  }
  const { info, refusal } = redis;
  if (refusal === undefined && isRedisFull(redis)) {
    const advice = 'Delete something, or raise its maxmemory. Deletions still go through, and reach the members.';
    return [failed('WritesRefused', 'Redis answers, and is so full that nothing can be added.', advice)];
  }
  if (refusal === undefined) {
    return [checkReplTimeout(redis) ?? passed(`Redis ${info.redis_version ?? ''} answers, and takes writes.`)];
  }
  const advice =
    info.role === 'master'
      ? 'The next two checks say whether its disk, its replicas or its memory are the cause.'
      : 'This is a replica. Point `--redis` at the primary, or at its Sentinels.';
  return [failed('WritesRefused', `Redis answers, and takes no writes: ${refusal.replace(/\.$/, '')}.`, advice)];
}
