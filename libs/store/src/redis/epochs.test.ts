// Redis's replication id changes when writes may have been lost, and also when none can have been.
import { Scope } from '@flotilla/base';
import { expect, onTestFinished, test } from 'vitest';
import { ABSENT } from '../contract.ts';
import { connect, startTestRedis } from '../testing.ts';
import { RedisStore } from './redis-store.ts';

async function server() {
  const redis = await startTestRedis();
  const { url } = redis.server;
  const raw = await connect(url);
  onTestFinished(() => (raw.disconnect(), redis.dispose()));
  await raw.config('SET', 'repl-diskless-sync-delay', 0, 'repl-backlog-ttl', 1);
  const field = async (name) => new RegExp(`^${name}:(\\S+)`, 'm').exec(await raw.info())?.[1];
  return {
    ...redis,
    url,
    raw,
    field,
    async replicate(primary) {
      const { port, password } = new URL(primary.url);
      await raw.config('SET', 'masterauth', password);
      await raw.replicaof('127.0.0.1', port);
      await expect.poll(() => field('master_link_status')).toBe('up');
    },
    promote: () => raw.replicaof('NO', 'ONE'),
    backlogExpired: () => expect.poll(() => field('repl_backlog_active')).toBe('0'),
  };
}

/** With a store of its own each time, which cannot tell from what it has seen that Redis is behind. */
async function using({ url }, use) {
  const store = await RedisStore.open({ url });
  return use(store).finally(() => store.close());
}
const put = (key) => [{ action: 'put', collection: 'a', key, value: { metadata: {} }, expected: ABSENT }];

const begin = (redis) =>
  using(redis, async (store) => {
    const [lease] = await store.holdLeases({ id: 'ann', note: '' }, ['job'], 600_000);
    return { lease, ...(await store.commit(put('first'))) };
  });

/** What becomes of a watch and of a lease from before. */
const since = ({ revision, lease }, redis) =>
  using(redis, (store) => {
    const attempts = [store.follow(['a'], revision, new Scope().signal).next(), store.commit([], lease)];
    return Promise.all(attempts.map((one) => one.then(() => 'goes on').catch(({ code }) => code)));
  });
const [UNBROKEN, ENDED] = [
  ['goes on', 'goes on'],
  ['Expired', 'Fenced'],
];

test('a first replica and the expiry of the backlog end nothing, even on a full Redis', async () => {
  const [primary, replica] = await Promise.all([server(), server()]);
  const before = await begin(primary);
  const ids = new Set([await primary.field('master_replid')]);

  await replica.replicate(primary);
  ids.add(await primary.field('master_replid'));
  expect(await since(before, primary)).toEqual(UNBROKEN);

  await replica.promote();
  await primary.backlogExpired();
  await primary.raw.config('SET', 'maxmemory', 1);
  ids.add(await primary.field('master_replid'));
  expect(await since(before, primary)).toEqual(UNBROKEN);
  expect(ids.size).toBe(3);
});

test('a promotion begins an epoch, also once the backlog has gone with the second id', async () => {
  const [primary, replica] = await Promise.all([server(), server()]);
  const before = await begin(primary);
  await replica.replicate(primary);
  await replica.promote();
  await replica.backlogExpired();
  expect(await replica.field('master_replid2')).toMatch(/^0+$/);
  expect(await since(before, replica)).toEqual(ENDED);
});

test('so does a primary that has taken older data from another server, though it is the same process', async () => {
  const [primary, other] = await Promise.all([server(), server()]);
  const before = await begin(primary);
  await other.replicate(primary);
  await other.promote();
  await using(primary, (store) => store.commit(put('lost')));
  await primary.replicate(other);
  await primary.promote();
  await primary.backlogExpired();
  expect(await primary.raw.hexists('{flotilla}:data:a', 'lost')).toBe(0);
  expect(await since(before, primary)).toEqual(ENDED);
});

test('so does a restart, even of a Redis that is then full', async () => {
  const redis = await server();
  const before = await begin(redis);
  await redis.server.stop('SIGKILL');
  await redis.server.start();
  await expect.poll(() => redis.raw.config('SET', 'maxmemory', 1)).toBe('OK');
  expect(await since(before, redis)).toEqual(ENDED);
});

test('a new epoch passes the revisions that were lost, even if the last began by a clock that was ahead', async () => {
  const [primary, replica] = await Promise.all([server(), server()]);
  const { revision } = await begin(primary);
  await primary.raw.hset('{flotilla}:meta', 'revision', revision + 3600e6);
  await replica.replicate(primary);
  await replica.promote();
  const lost = await using(primary, (store) => store.commit([...put('a'), ...put('b'), ...put('c')]));
  expect(await using(replica, (store) => store.revision())).toBeGreaterThan(lost.revision);
});

test("a dead holder's lease runs out in its usual time after Redis's clock has been set back", async () => {
  const redis = await server();
  await using(redis, async (store) => {
    await store.holdLeases({ id: 'ann', note: '' }, ['job'], 200);
    const stored = await redis.raw.hget('{flotilla}:leases', 'job');
    await redis.raw.hset('{flotilla}:leases', 'job', stored.replace(/^\d+/, Date.now() + 3600_000));
    const holder = async () => (await store.holdLeases({ id: 'bob', note: '' }, ['job'], 600_000))[0].holder.id;
    await expect.poll(holder).toBe('bob');
  });
});
