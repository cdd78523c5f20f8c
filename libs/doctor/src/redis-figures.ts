import type { RedisFacts } from './facts.ts';

/** As Redis itself compares them. With no `maxmemory`, the limit is its machine's memory. */
export function redisMemoryIn({ info }: RedisFacts): { usedBytes: number; limitBytes?: number } {
  return {
    usedBytes: Number(info.used_memory) - Number(info.mem_not_counted_for_evict ?? 0),
    limitBytes: Number(info.maxmemory) || Number(info.total_system_memory) || undefined,
  };
}

export function isRedisFull(redis: RedisFacts): boolean {
  const limitBytes = Number(redis.info.maxmemory);
  return limitBytes > 0 && redisMemoryIn(redis).usedBytes > limitBytes;
}
