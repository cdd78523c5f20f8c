import { type Amounts, divideRoundingUp, MILLI, UNIT } from '@flotilla/model';

const MOST_REPLICAS = 2n ** 31n - 1n;

/** How many more replicas fit. Each takes a pod, and Kubernetes counts cpu in millis and the rest in whole units. */
export function roomFor(request: Amounts, free: Amounts): number {
  let room = MOST_REPLICAS;
  for (const [resource, needed] of [['pods', UNIT] as const, ...request]) {
    if (needed <= 0n) continue;
    const step = resource === 'cpu' ? MILLI : UNIT;
    const available = free.get(resource) ?? 0n;
    const fitting = available > 0n ? divideRoundingUp(available, step) / divideRoundingUp(needed, step) : 0n;
    if (fitting < room) room = fitting;
  }
  return Number(room);
}
