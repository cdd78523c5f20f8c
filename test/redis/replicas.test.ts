// One primary and two replicas, of which writes wait for at least one. The test plays the Sentinels.
import { ABSENT, RedisStore } from '@flotilla/store';
import { expect, onTestFinished, test } from 'vitest';
import { uniqueName } from '../support/objects.ts';
import { redisWith } from './rig.ts';

const REFUSAL = 'Redis has 1 replicas online, and writes wait for 2';

async function open({ url }) {
  const store = await RedisStore.open({ url, replicas: 1 });
  onTestFinished(() => store.close());
  return store;
}
const answerOf = (store) =>
  store.commit([{ action: 'put', collection: 'a', key: uniqueName(), value: { metadata: {} }, expected: ABSENT }]).then(
    ({ outcome }) => outcome,
    ({ message }) => message,
  );

/** The first may be stored, but is not acknowledged. */
async function expectNoMoreWrites(store) {
  expect(await answerOf(store)).not.toBe('committed');
  expect(await answerOf(store)).toBe(REFUSAL);
}

async function inStep() {
  const { servers } = await redisWith({ replicas: 2 });
  const store = await open(servers[0]);
  await expect.poll(() => answerOf(store)).toBe('committed');
  return { servers, store };
}

test('once one replica is promoted, the other cannot confirm a write to the old primary', async () => {
  const { servers, store } = await inStep();
  const [old, promoted, other] = servers;
  await promoted.call('REPLICAOF', 'NO', 'ONE');
  await expectNoMoreWrites(store);
  // A process that never saw the two together knows as much.
  await expectNoMoreWrites(await open(old));

  // The new primary does not wait for itself.
  await other.call('REPLICAOF', '127.0.0.1', promoted.port);
  const successor = await open(promoted);
  await expect.poll(() => answerOf(successor)).toBe('committed');
  expect(await promoted.call('HGET', '{flotilla}:meta', 'replicas')).not.toContain(`:${promoted.port}=`);
});

test('nor can it when the old primary has restarted', async () => {
  const { servers } = await inStep();
  const [old, promoted] = servers;
  await old.kill();
  await promoted.call('REPLICAOF', 'NO', 'ONE');
  await old.start();
  await expect.poll(() => old.call('INFO', 'replication')).toContain('state=online');
  await expectNoMoreWrites(await open(old));
});

test("a replica that stays away is given up on, even if Redis's clock is set back meanwhile", async () => {
  const { servers, store } = await inStep();
  await servers[1].kill();
  await expect.poll(() => answerOf(store)).toBe(REFUSAL);
  const [record, missedAt] = [() => servers[0].call('HGET', '{flotilla}:meta', 'replicas'), /=\d\d+/];
  await expect.poll(record).toMatch(missedAt);
  const inAnHour = (await record()).replace(missedAt, `=${Date.now() + 3600_000}`);
  await servers[0].call('HSET', '{flotilla}:meta', 'replicas', inAnHour);
  await expect.poll(() => answerOf(store), { interval: 200 }).toBe('committed');
});

test('a read is confirmed only while every replica follows the primary, and while its fence holds', async () => {
  const { servers, store } = await inStep();
  const [lease] = await store.holdLeases({ id: 'ann', note: '' }, ['job'], 600_000);
  await store.beginRead()(lease);
  await expect(store.beginRead()({ ...lease, token: 'earlier' })).rejects.toMatchObject({ code: 'Fenced' });

  const confirm = store.beginRead();
  await servers[1].call('REPLICAOF', 'NO', 'ONE');
  await expect(confirm()).rejects.toMatchObject({ code: 'ServiceUnavailable' });
});

test('a read is not confirmed over another connection, which may lead to another primary', async () => {
  const { servers, store } = await inStep();
  const confirm = store.beginRead();
  await servers[0].call('CLIENT', 'KILL', 'TYPE', 'normal');
  await expect.poll(() => answerOf(store)).toBe('committed');
  await expect(confirm()).rejects.toThrow('did not confirm that it is the primary');
});
