import { randomBytes } from 'node:crypto';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { restoreBackup } from '../backup/restore.ts';
import { takeBackup } from '../backup/take.ts';
import { startTestRedis } from '../testing.ts';
import { connect } from './connection.ts';
import { encryptingEnvelope, keyIdOf, MARKER } from './encryption.ts';
import { lastReencryption } from './reencryption.ts';
import { RedisStore } from './redis-store.ts';
import { upgradeStore } from './upgrade.ts';

let redis, raw;
beforeAll(async () => {
  redis = await startTestRedis();
  raw = await connect(redis.server.url);
});
afterAll(async () => {
  raw.disconnect();
  await redis.dispose();
});

const keys = [randomBytes(32)];
const envelope = encryptingEnvelope(keys);
const secret = { kind: 'Secret', metadata: { name: 'key' }, data: { a: 'b' } };
const maps = Array.from({ length: 300 }, (_, index) => ({
  kind: 'ConfigMap',
  metadata: { name: `map-${String(index).padStart(3, '0')}`, uid: `uid-${index}` },
  data: { key: String(index % 3).repeat(5000) },
  ...(index % 2 && { status: { index } }),
}));

/** As release e42bc09 leaves a store. */
async function storeOfFormat1(prefix) {
  const options = { url: redis.server.url, prefix, envelope };
  const store = (collection, key, stored) =>
    Promise.all([
      raw.hset(`{${prefix}}:data:${collection}`, key, stored),
      raw.zadd(`{${prefix}}:keys:${collection}`, 0, key),
    ]);
  await Promise.all(
    maps.map((map, index) => store('configmaps', map.metadata.name, `${100 + index}:p${JSON.stringify(map)}`)),
  );
  await store('secrets', 'key', `7:${envelope.seal(JSON.stringify(secret), 'secrets', 'key')}`);
  const id = envelope.seal('{}', 'secrets', '').slice(1, 9);
  await store(
    MARKER.collection,
    MARKER.key,
    `8:${envelope.seal(JSON.stringify({ metadata: { name: id } }), MARKER.collection, MARKER.key)}`,
  );
  await raw.xadd(`{${prefix}}:log:configmaps`, '399-0', 'key', 'map-299', 'before', '', 'after', '');
  await raw.xadd(`{${prefix}}:commits`, '399-0', 'previous', '398', 'collections', 'configmaps', 'bytes', 1);
  await raw.hset(`{${prefix}}:meta`, { format: 1, epoch: 'old', revision: 399, floor: 1, 'log-bytes': 1 });
  return options;
}

async function expectWhole(options) {
  const store = await RedisStore.open(options);
  onTestFinished(() => store.close());
  expect(await lastReencryption(store)).toBe(keyIdOf(keys[0]));
  const at = (object, revision) => ({ ...object, metadata: { ...object.metadata, resourceVersion: String(revision) } });
  expect((await store.list('configmaps')).entries.map(({ value }) => value)).toEqual(
    maps.map((map, index) => at(map, 100 + index)),
  );
  expect((await store.get('secrets', 'key')).value).toEqual(at(secret, 7));
  expect(Object.values(await raw.hgetall(`{${options.prefix}}:body-users`))).toEqual(['100', '100', '100']);
  expect(await raw.keys(`{${options.prefix}}:log:*`)).toEqual([]);
}

test('several services can upgrade a store at once', async () => {
  const options = await storeOfFormat1('together');
  await expect(RedisStore.open(options)).rejects.toThrow('has yet to be upgraded to format 2');
  await Promise.all([1, 2, 3].map(() => upgradeStore(options, () => undefined)));
  await expectWhole(options);
});

test('an upgrade that is cut off before any of its steps is finished by the next', async () => {
  const evaluate = Object.getPrototypeOf(Object.getPrototypeOf(raw)).eval;
  let isCutOff = true;
  for (let steps = 0; isCutOff; steps++) {
    const options = await storeOfFormat1(`cut-${steps}`);
    let left = steps;
    const cut = vi.spyOn(Object.getPrototypeOf(raw), 'eval').mockImplementation(function (...args) {
      return left-- > 0 ? evaluate.apply(this, args) : Promise.reject(new Error('killed'));
    });
    isCutOff = await upgradeStore(options, () => undefined).then(
      () => false,
      () => true,
    );
    cut.mockRestore();
    if (isCutOff) await expect(RedisStore.open(options)).rejects.toThrow('has yet to be upgraded');
    await upgradeStore(options, () => undefined);
    await expectWhole(options);
  }
});

test('with the wrong key, nothing is changed', async () => {
  const options = { ...(await storeOfFormat1('wrong')), envelope: encryptingEnvelope([randomBytes(32)]) };
  await expect(upgradeStore(options, () => undefined)).rejects.toThrow('not in the encryption key file');
  expect(await raw.hget('{wrong}:meta', 'format')).toBe('1');
});

test('a backup does not upgrade, and has the same entries before and after', async () => {
  const options = await storeOfFormat1('saved');
  const entriesIn = ({ collections }) =>
    Object.fromEntries([...collections.values()].flat().map((one) => [one.revision, one]));
  const before = await takeBackup(options);
  await expect(restoreBackup(options, before, () => false)).rejects.toThrow('the store is not empty');
  expect(await raw.hget('{saved}:meta', 'format')).toBe('1');
  await upgradeStore(options, () => undefined);
  expect(entriesIn(await takeBackup(options))).toEqual(entriesIn(before));

  await restoreBackup({ ...options, prefix: 'restored' }, before, () => false);
  await expectWhole({ ...options, prefix: 'restored' });
});
