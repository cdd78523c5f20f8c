import type { Facts, RedisFacts } from '../facts.ts';
import { failed, type Finding, passed, unknown, warning } from '../finding.ts';
import { sizeOf } from '../words.ts';
import { NEEDS_REDIS } from './redis.ts';

const [WARNING_RATIO, FAILURE_RATIO] = [0.8, 0.95];

/** As Redis itself compares them. With no `maxmemory`, the limit is its machine's memory. */
export function redisMemoryIn({ info }: RedisFacts): { usedBytes: number; limitBytes?: number } {
  return {
    usedBytes: Number(info.used_memory) - Number(info.mem_not_counted_for_evict ?? 0),
    limitBytes: Number(info.maxmemory) || Number(info.total_system_memory) || undefined,
  };
}

export function checkRedisMemory({ redis }: Pick<Facts, 'redis'>): Finding[] {
  if (!redis || 'fault' in redis) return [NEEDS_REDIS];
  const { usedBytes, limitBytes } = redisMemoryIn(redis);
  const uses = `It uses ${sizeOf(usedBytes)}`;
  if (!limitBytes) {
    return [unknown('LimitHidden', `${uses}, and does not show its limit.`, "Compare that with its provider's limit.")];
  }
  const ratio = usedBytes / limitBytes;
  const limit = Number(redis.info.maxmemory) ? 'its maxmemory of' : "its machine's";
  const message = `${uses}, which is ${Math.floor(100 * ratio)}% of ${limit} ${sizeOf(limitBytes)}.`;
  const advice =
    'Give Redis more memory, since a full one takes no writes. ' +
    '`kubectl get --raw /admin/v1/storage` shows what each namespace stores.';
  if (ratio >= FAILURE_RATIO) return [failed('MemoryFull', message, advice)];
  return [ratio >= WARNING_RATIO ? warning('MemoryLow', message, advice) : passed(message)];
}
