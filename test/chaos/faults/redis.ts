import { setTimeout as sleep } from 'node:timers/promises';
import { LEASE_TTL_MS } from '@flotilla/runtime';

/** One at a time: a write is promised to outlive the loss of one server. */
const ofPrimary = (name, harm) => ({
  name,
  targets: ['redis'],
  async inject(context) {
    const primary = await context.stack.redis.settled();
    await harm(primary, context);
    return { victim: primary.name };
  },
});

/** It may be back before the Sentinels act, while they do, or after. */
export const killRedis = ofPrimary('kill redis', async (primary, { random, signal }) => {
  await primary.kill();
  await sleep(random.between(0, 5000), undefined, { signal });
  await primary.start();
});

/** It wakes in the belief that it is still the primary. */
export const pauseRedis = ofPrimary('pause redis', async (primary, { random }) => {
  await primary.kill('SIGSTOP');
  await sleep(LEASE_TTL_MS + random.between(500, 2000));
  await primary.kill('SIGCONT');
});

export const failOver = ofPrimary('sentinel failover', (_, { stack }) => stack.redis.failover());
