import { randomBytes } from 'node:crypto';
import { Scope } from '@flotilla/base';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { ABSENT } from '../contract.ts';
import { startTestRedis } from '../testing.ts';
import { encryptingEnvelope, keyIdOf } from './encryption.ts';
import { RedisStore } from './redis-store.ts';
import { countNotSealedWith, lastReencryption, reencrypt } from './reencryption.ts';

let redis;
beforeAll(async () => void (redis = await startTestRedis()));
afterAll(() => redis.dispose());

const [oldKey, newKey] = [randomBytes(32), randomBytes(32)];
const [oldId, newId, { signal }] = [keyIdOf(oldKey), keyIdOf(newKey), new Scope()];
const names = Array.from({ length: 250 }, (_, index) => `secret-${1000 + index}`);

async function storeWithSecrets(prefix) {
  const access = { url: redis.server.url, prefix };
  async function open(...keys) {
    const store = await RedisStore.open({ ...access, envelope: encryptingEnvelope(keys) });
    onTestFinished(() => store.close());
    return store;
  }
  const store = await open(oldKey);
  await reencrypt(store, oldId, access, signal);
  const secret = (name) => ({ kind: 'Secret', metadata: { name }, data: { name } });
  await store.commit(
    names.map((key) => ({ action: 'put', collection: 'secrets', key, value: secret(key), expected: ABSENT })),
  );
  return { access, open };
}

test('a pass that is cut off leaves the rest to the next, which writes only that', async () => {
  const { access, open } = await storeWithSecrets('cut');
  const [store, scope] = [await open(newKey, oldKey), new Scope()];
  const cutOff = { get: store.get.bind(store), commit: (steps) => (scope.end(), store.commit(steps)) };
  await expect(reencrypt(cutOff, newId, access, scope.signal)).rejects.toThrow('aborted');
  const [left, before] = [await countNotSealedWith(newId, access), await store.revision()];
  expect([left, await lastReencryption(store)]).toEqual([150 + 1, oldId]);

  await reencrypt(store, newId, access, signal);
  expect([await countNotSealedWith(newId, access), (await store.revision()) - before]).toEqual([0, left]);
  const { entries } = await (await open(newKey)).list('secrets');
  expect(entries.map(({ value }) => value.data.name)).toEqual(names);
});

test('a follower from before a key was retired is told to list again', async () => {
  const { access, open } = await storeWithSecrets('log');
  const during = await open(newKey, oldKey);
  const before = await during.revision();
  await reencrypt(during, newId, access, signal);
  const batches = (await open(newKey)).follow(['secrets'], before, signal);
  await expect(batches.next()).rejects.toMatchObject({ code: 'Expired' });
});
