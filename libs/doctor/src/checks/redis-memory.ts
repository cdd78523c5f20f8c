import { describeBytes } from '@flotilla/base';
import type { Facts } from '../facts.ts';
import { failed, type Finding, passed, unknown, warning } from '../finding.ts';
import { redisMemoryIn } from '../redis-figures.ts';
import { NEEDS_REDIS } from './redis.ts';

const [WARNING_RATIO, FAILURE_RATIO] = [0.8, 0.95];

export function checkRedisMemory({ redis }: Pick<Facts, 'redis'>): Finding[] {
  if (!redis || 'fault' in redis) return [NEEDS_REDIS];
  const { usedBytes, limitBytes } = redisMemoryIn(redis);
  const uses = `It uses ${describeBytes(usedBytes)}`;
  if (!limitBytes) {
    return [unknown('LimitHidden', `${uses}, and does not show its limit.`, "Compare that with its provider's limit.")];
  }
  const ratio = usedBytes / limitBytes;
  const limit = Number(redis.info.maxmemory) ? 'its maxmemory of' : "its machine's";
  const message = `${uses}, which is ${Math.floor(100 * ratio)}% of ${limit} ${describeBytes(limitBytes)}.`;
  const advice =
    'Delete something or give Redis more memory, since nothing can be added to a full one. ' +
    '`kubectl get --raw /admin/v1/storage` shows what each namespace stores.';
  if (ratio >= FAILURE_RATIO) return [failed('MemoryFull', message, advice)];
  return [ratio >= WARNING_RATIO ? warning('MemoryLow', message, advice) : passed(message)];
}
