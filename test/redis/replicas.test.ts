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

test('a replica that stays away is given up on', async () => {
  const { servers, store } = await inStep();
  await servers[1].kill();
  await expect.poll(() => answerOf(store)).toBe(REFUSAL);
  await expect.poll(() => answerOf(store), { interval: 200 }).toBe('committed');
});
