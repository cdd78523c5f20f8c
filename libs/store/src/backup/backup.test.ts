import { PassThrough } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { Scope } from '@flotilla/base';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { ABSENT } from '../contract.ts';
import { connect } from '../redis/connection.ts';
import { RedisStore } from '../redis/redis-store.ts';
import { startTestRedis } from '../testing.ts';
import { parseBackup, writeBackup } from './file.ts';
import { restoreBackup } from './restore.ts';
import { takeBackup } from './take.ts';

let redis, raw;
beforeAll(async () => {
  redis = await startTestRedis();
  raw = await connect(redis.server.url);
});
afterAll(async () => {
  raw.disconnect();
  await redis.dispose();
});

const under = (prefix) => ({ url: redis.server.url, prefix });
async function open(prefix, options) {
  const store = await RedisStore.open({ ...under(prefix), ...options });
  onTestFinished(() => store.close());
  return store;
}
const note = (text) => ({ kind: 'Note', metadata: {}, text });
const whole = (value) => `p${JSON.stringify(value)}`;
const put = (collection, key, text = 'v', expected = ABSENT) => ({
  action: 'put',
  collection,
  key,
  value: note(text),
  expected,
});
const nothingIsDisposable = () => false;
const backupOf = (collections, revision = 100) => ({
  revision,
  takenAt: '2030-01-01T00:00:00Z',
  collections: new Map(Object.entries(collections)),
});
async function bytesOf(backup) {
  const output = new PassThrough();
  const [bytes] = await Promise.all([buffer(output), writeBackup(backup, output)]);
  return bytes;
}

test('a backup taken under writes is the store as it was at one revision, between two transactions', async () => {
  const store = await open('busy');
  const history = [];
  async function commit(steps) {
    const { revision } = await store.commit(steps);
    history.push(...steps.map((step, index) => ({ ...step, revision: revision - steps.length + index + 1 })));
    return revision;
  }
  // Several chunks, which are listed between the two collections that each transaction writes to.
  await commit(Array.from({ length: 3000 }, (_, index) => put('bulk', `k${index}`)));
  const ends = new Set();
  let isWriting = true;
  const writers = Array.from({ length: 4 }, async (_, writer) => {
    for (let turn = 0, last = ABSENT; isWriting; turn++) {
      const gone = { action: 'delete', collection: 'a', key: `${writer}-${turn - 1}`, expected: last - 1 };
      const fresh = turn === 3 ? [put(`new${writer}`, 'key')] : [];
      const pair = [put('a', `${writer}-${turn}`), put('z', `${writer}`, `${turn}`, last)];
      ends.add((last = await commit([...(last ? [gone] : []), ...fresh, ...pair])));
    }
  });
  await expect.poll(() => ends.size, { interval: 1 }).toBeGreaterThan(0);
  const backups = [];
  while (new Set(backups.map(({ revision }) => revision)).size < 5) backups.push(await takeBackup(under('busy')));
  isWriting = false;
  await Promise.all(writers);

  history.sort((a, b) => a.revision - b.revision);
  for (const { revision, collections } of backups) {
    const expected = new Map();
    for (const step of history.filter((one) => one.revision <= revision)) {
      if (step.action === 'put') {
        expected.set(`${step.collection} ${step.key}`, `${step.revision} ${whole(step.value)}`);
      } else expected.delete(`${step.collection} ${step.key}`);
    }
    const saved = [...collections].flatMap(([name, entries]) =>
      entries.map((entry) => [`${name} ${entry.key}`, `${entry.revision} ${entry.value}`]),
    );
    expect(ends).toContain(revision);
    expect(Object.fromEntries(saved)).toEqual(Object.fromEntries(expected));
  }
});

const sample = backupOf({
  a: [
    { key: 'other', revision: 9, value: 'p{"metadata":{},"replicas":2}' },
    { key: 'ключ', revision: 7, value: 'p{"metadata":{},"text":"line\u2028separator\\n😀","big":9007199254740993}' },
  ],
});

test('a file is read back as it was written, also once it is unpacked', async () => {
  const bytes = await bytesOf(sample);
  const forWindows = Buffer.from(`\ufeff${gunzipSync(bytes).toString().replaceAll('\n', '\r\n')}`);
  for (const form of [bytes, gunzipSync(bytes), forWindows]) expect(parseBackup(form, 'file')).toEqual(sample);
});

const edited = (from, to) => (bytes) => Buffer.from(gunzipSync(bytes).toString().replace(from, to));
test.each([
  ['file is damaged: unexpected end of file', (bytes) => bytes.subarray(0, -20)],
  ['file is damaged: incorrect data check', (bytes) => bytes.with(-6, bytes.at(-6) ^ 1)],
  ['file is damaged: it has 1 of 2 entries', edited(/[^\n]*\n$/, '')],
  ['file is damaged: line 3 is not an entry', edited(/..\n$/, '')],
  ['file is damaged: its checksum does not match', edited('replicas\\":2', 'replicas\\":0')],
  ['file has format 2, which needs a newer release of Flotilla', edited('"format":1', '"format":2')],
  ['file is not a file as flotilla backup wrote it', () => Buffer.from('REDIS0010')],
  ['file is not a file as flotilla backup wrote it', () => Buffer.alloc(0)],
])('%s', async (message, spoil) => {
  const bytes = Buffer.from(spoil(await bytesOf(sample)));
  expect(() => parseBackup(bytes, 'file')).toThrow(message);
});

test('a restore keeps revisions, ends followers, and goes on beyond a backup from a clock that was ahead', async () => {
  const store = await open('ahead');
  const [before, ahead] = [await store.revision(), (Date.now() + 3_600_000) * 1000];
  await restoreBackup(
    under('ahead'),
    backupOf({ a: [{ key: 'x', revision: ahead, value: whole(note('v')) }] }, ahead),
    nothingIsDisposable,
  );
  expect((await store.list('a')).entries).toMatchObject([{ key: 'x', revision: ahead, value: { text: 'v' } }]);
  for (const revision of [before, ahead]) {
    await expect(store.follow(['a'], revision, new Scope().signal).next()).rejects.toMatchObject({ code: 'Expired' });
  }
  expect((await store.commit([put('a', 'x', 'next', ahead)])).revision).toBeGreaterThan(ahead);
});

test('nothing can read a restore that was cut off, and another replaces all of it', async () => {
  const store = await open('cut');
  const large = backupOf({
    big: Array.from({ length: 3000 }, (_, index) => ({
      key: `k${index}`,
      revision: 1 + index,
      value: whole(note(`${index}`.padEnd(10_000))),
    })),
  });
  const used = Number(/used_memory:(\d+)/.exec(await raw.info('memory'))[1]);
  onTestFinished(() => raw.config('SET', 'maxmemory', 0));
  await raw.config('SET', 'maxmemory', used + 20_000_000);
  await expect(restoreBackup(under('cut'), large, nothingIsDisposable)).rejects.toThrow(/restore again: Redis is full/);
  await raw.config('SET', 'maxmemory', 0);
  expect(await raw.hlen('{cut}:data:big')).toBeGreaterThan(0);

  for (const attempt of [
    () => store.list('big'),
    () => store.commit([put('a', 'x')]),
    () => takeBackup(under('cut')),
  ]) {
    await expect(attempt()).rejects.toMatchObject({
      code: 'ServiceUnavailable',
      message: 'the store is being restored; if that was cut off, run it again',
    });
  }
  await restoreBackup(under('cut'), sample, nothingIsDisposable);
  expect((await takeBackup(under('cut'))).collections).toEqual(sample.collections);
});

test('a store that has something, or has a newer format, is refused untouched', async () => {
  const store = await open('used');
  const { revision } = await store.commit([put('b', 'mine')]);
  await expect(restoreBackup(under('used'), sample, nothingIsDisposable)).rejects.toThrow('not empty: it has b "mine"');
  expect([await store.revision(), await store.collections()]).toEqual([revision, ['b']]);

  await raw.hset('{future}:meta', 'format', '3');
  await expect(restoreBackup(under('future'), sample, nothingIsDisposable)).rejects.toThrow('the store has format 3');
  expect(await raw.keys('{future}*')).toEqual(['{future}:meta']);
});

test('a write that lands after the store was found empty is not overwritten', async () => {
  const store = await open('raced');
  await store.commit([put('a', 'disposable')]);
  let late;
  const isDisposable = (_, key) => {
    late ??= store.commit([put('b', 'late')]);
    return key === 'disposable';
  };
  const outcomes = await Promise.allSettled([restoreBackup(under('raced'), sample, isDisposable)]);
  const isAcknowledged = await late.then(
    () => true,
    () => false,
  );
  expect(Boolean(await store.get('b', 'late'))).toBe(isAcknowledged);
  expect(isAcknowledged || outcomes[0].status === 'fulfilled').toBe(true);
});
