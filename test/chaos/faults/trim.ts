import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { ABSENT, RedisStore } from '@flotilla/store';
import { until } from '../../support/until.ts';
import { busiestOf } from './services.ts';

/** A commit trims the log to what its writer would keep, so this does in two commits what 20,000 would. */
async function emptyLog({ access }) {
  const store = await RedisStore.open({ ...access, retention: { commits: 1, bytes: 0 } });
  const write = () =>
    store.commit([
      { action: 'put', collection: 'chaos', key: randomUUID(), value: { metadata: {} }, expected: ABSENT },
    ]);
  await write()
    .then(write)
    .finally(() => store.close());
}

/** A watcher and a paused replica of this service fall behind the log. A failover would expire them without a trim. */
export const trimLog = (service) => ({
  name: 'trimmed log',
  targets: [service, 'redis'],
  async inject({ stack, load, random }) {
    const [victim, watcher] = [await busiestOf(stack.services[service]), random.pick(load.watchers)];
    victim.pause();
    const watch = await watcher.hold();
    await sleep(random.between(1000, 3000));
    await emptyLog(stack.redis);
    victim.resume();
    watcher.release();
    await until('the watcher that fell behind gets a 410', () => watch.expired);
    return { victim: `${victim.name} and watcher ${watch.watcher}` };
  },
});
