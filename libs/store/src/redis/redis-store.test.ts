import { once } from 'node:events';
import { connect as dial, createServer } from 'node:net';
import { Scope } from '@flotilla/base';
import { deepFreeze } from '@flotilla/base/json';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { ABSENT } from '../contract.ts';
import { startTestRedis } from '../testing.ts';
import { connect } from './connection.ts';
import onlineReplicas from './lua/online-replicas.lua?raw';
import { PrivateRedis } from './private-redis.ts';
import { RedisStore } from './redis-store.ts';
import { reservePort } from './reserve-port.ts';

let redis, raw;
beforeAll(async () => {
  redis = await startTestRedis();
  raw = await connect(redis.server.url);
});
afterAll(async () => {
  raw.disconnect();
  await redis.dispose();
});

async function open(prefix, options) {
  const store = await RedisStore.open({ url: redis.server.url, prefix, ...options });
  onTestFinished(() => store.close());
  return store;
}
const put = (key, text = 'v', expected = ABSENT) => [
  { action: 'put', collection: 'a', key, value: { kind: 'Note', metadata: {}, text }, expected },
];

async function withSetting(name, value) {
  const [, before] = await raw.config('GET', name);
  await raw.config('SET', name, value);
  onTestFinished(() => raw.config('SET', name, before));
}

test('the format version is stored, and another is refused untouched', async () => {
  await open('format');
  expect(await raw.hget('{format}:meta', 'format')).toBe('2');
  await raw.hset('{future}:meta', 'format', '3');
  await expect(open('future')).rejects.toThrow('format 3');
  expect(await raw.keys('{future}*')).toEqual(['{future}:meta']);
});

test('every key is under the hash tag, and nothing of a sealed object is in the clear', async () => {
  const envelope = { covers: () => true, seal: (json) => `x${btoa(json)}`, open: (sealed) => atob(sealed.slice(1)) };
  const store = await open('sealed', { envelope });
  const value = { kind: 'Note', metadata: {}, data: { large: 'secret'.repeat(1000) }, status: 'secret' };
  const { revision } = await store.commit([{ ...put('x')[0], value }]);
  const names = ['collections', 'commits', 'data:a', 'keys:a', 'meta', 'parts'];
  expect((await raw.keys('*sealed*')).sort()).toEqual(names.map((name) => `{sealed}:${name}`));
  expect(await raw.hgetall('{sealed}:parts')).toEqual({ [revision]: envelope.seal(JSON.stringify(value)) });
  expect(JSON.stringify(await raw.xrange('{sealed}:commits', '-', '+'))).not.toContain('secret');
  expect((await store.get('a', 'x')).value.status).toBe('secret');
  await expect((await open('sealed')).get('a', 'x')).rejects.toThrow('unknown envelope');
});

test('after any writes, another process reads the same objects, and trimming leaves only what they need', async () => {
  const large = (letter) => ({ ['__proto__']: { key: letter.repeat(5000) } });
  const contents = fc.record({
    spec: fc.constantFrom({}, large('a'), large('b')),
    status: fc.constantFrom(undefined, 1, 2),
  });
  const writes = fc.array(fc.tuple(fc.constantFrom('x', 'y', 'a b\n'), fc.option(contents)), { maxLength: 20 });
  let runs = 0;
  const property = fc.asyncProperty(writes, async (all) => {
    const prefix = `any-${++runs}`;
    const [store, other] = [await open(prefix, { retention: { commits: 1, bytes: 0 } }), await open(prefix)];
    const expected = new Map();
    for (const [key, content] of all) {
      const before = await store.get('a', key);
      const value = content && deepFreeze({ kind: 'Note', metadata: {}, ...content });
      const step = { action: value ? 'put' : 'delete', collection: 'a', key, value, previous: before?.value };
      await store.commit([{ ...step, expected: before?.revision ?? ABSENT }]);
      if (value) expected.set(key, content);
      else expected.delete(key);
    }
    const read = (await other.list('a')).entries.map(({ key, value: { spec, status } }) => [key, { spec, status }]);
    expect(JSON.stringify(read)).toBe(JSON.stringify([...expected].sort(([a], [b]) => a.localeCompare(b))));

    await store.commit([{ ...put('last')[0], collection: 'b' }]);
    const kept = [...expected.values()];
    const bodies = new Set(
      kept.filter(({ spec }) => Object.keys(spec).length > 0).map(({ spec }) => spec['__proto__'].key),
    ).size;
    const counts = await Promise.all(['parts', 'bodies', 'body-users'].map((name) => raw.hlen(`{${prefix}}:${name}`)));
    expect(counts).toEqual([1 + kept.length + kept.filter(({ status }) => status).length, bodies, bodies]);
    await Promise.all([store.close(), other.close()]);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test('a cache is sent only the part that has changed, and no body that it has', async () => {
  const [writer, reader] = [await open('spared'), await open('spared')];
  const first = { kind: 'Note', metadata: {}, spec: { large: { key: 'x'.repeat(100_000) }, small: 'y'.repeat(900) } };
  const { revision } = await writer.commit([{ ...put('x')[0], value: first }]);
  const { value: held } = await reader.get('a', 'x');
  const sent = async () => Number(/total_net_output_bytes:(\d+)/.exec(await raw.info('stats'))[1]);
  await writer.commit([{ ...put('x', '', revision)[0], value: { ...first, status: 1 }, previous: first }]);
  await writer.commit([{ ...put('y')[0], value: first }]);
  const before = await sent();
  const { value: batch } = await reader
    .follow(['a'], revision, new Scope().signal, { held: (_, key) => (key === 'x' ? held : undefined) })
    .next();
  expect((await sent()) - before).toBeLessThan(10_000);
  const [x, y] = batch.changes.map(({ after }) => after.value);
  expect([x.status, x.spec === held.spec, y.spec.large === held.spec.large]).toEqual([1, true, true]);
});

test('revisions are not reused after the data is wiped', async () => {
  const store = await open('wiped');
  const { revision } = await store.commit(put('x'));
  await raw.del(await raw.keys('{wiped}*'));
  expect((await store.commit(put('x'))).revision).toBeGreaterThan(revision);
});

test('concurrent commits share a round trip, and so an fsync', async () => {
  const store = await open('batch');
  const reads = async () => Number(/total_reads_processed:(\d+)/.exec(await raw.info('stats'))[1]);
  const before = await reads();
  await Promise.all(Array.from({ length: 200 }, (_, index) => store.commit(put(`k${index}`))));
  expect((await reads()) - before).toBeLessThan(50);
});

test('a Redis that can lose acknowledged writes is named', async () => {
  const store = await open('risks');
  expect(await store.durabilityRisks()).toEqual([]);
  await withSetting('appendfsync', 'everysec');
  expect(await store.durabilityRisks()).toEqual(['appendfsync is everysec, not always']);
  await withSetting('repl-timeout', '45');
  expect(await store.inspect()).toMatchObject({ appendfsync: 'everysec', replTimeoutSeconds: 45 });
});

test('a full Redis refuses a commit whole', async () => {
  const store = await open('full');
  await withSetting('maxmemory', '1');
  await expect(store.commit([...put('x'), ...put('y')])).rejects.toMatchObject({ code: 'ServiceUnavailable' });
  expect((await store.list('a')).entries).toEqual([]);
});

test('a commit whose reply is lost has an unknown outcome, and is not sent again', async () => {
  const url = new URL(redis.server.url);
  const { port } = url;
  let sent = 0;
  const proxy = createServer((client) => {
    const server = dial(Number(port), '127.0.0.1');
    let doomed = false;
    client.on('data', (data) => {
      if (data.includes('doomed')) [doomed, sent] = [true, sent + 1];
      server.write(data);
    });
    server.on('data', (data) => (doomed ? client.destroy() : client.write(data)));
    client.on('close', () => server.destroy()).on('error', () => server.destroy());
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void proxy.close());
  await once(proxy, 'listening');
  url.port = proxy.address().port;

  const store = await open('lost', { url: url.href });
  await expect(store.commit(put('x', 'doomed'))).rejects.toMatchObject({ code: 'OutcomeUnknown' });
  await vi.waitFor(async () => expect((await store.get('a', 'x')).value.text).toBe('doomed'), 10_000);
  expect(sent).toBe(1);
});

test('a failure to connect names the cause and not the password', async () => {
  const port = await reservePort();
  await expect(RedisStore.open({ url: `redis://:hunter2@127.0.0.1:${port}` })).rejects.toThrow(
    `cannot use Redis at 127.0.0.1:${port}: it refuses connections (ECONNREFUSED)`,
  );
  const wrongPassword = redis.server.url.replace(/:\w+@/, ':wrong@');
  await expect(RedisStore.open({ url: wrongPassword })).rejects.toThrow('WRONGPASS');
});

test('a private Redis that is in use is not taken over', async () => {
  await expect(PrivateRedis.open(redis.program, redis.directory)).rejects.toThrow('in use by another process');
});

test('a replica is online if it has lately reported, even by a clock that is ahead', async () => {
  const info = [
    'role:master',
    'slave0:ip=10.0.0.1,port=6379,state=online,offset=70,lag=-1',
    'slave1:ip=10.0.0.2,port=6379,state=wait_bgsave,offset=0,lag=0',
    'slave2:ip=10.0.0.3,port=6379,state=online,offset=50,lag=3',
    'slave3:ip=fd00::4,port=6380,state=online,offset=70,lag=0',
    'slave4:ip=redis-5.example,port=6379,state=online,offset=60,lag=2,type=replica',
  ].join('\r\n');
  expect(await raw.eval(`${onlineReplicas} return onlineReplicas(ARGV[1])`, 0, info)).toEqual([
    '10.0.0.1:6379',
    'fd00::4:6380',
    'redis-5.example:6379',
  ]);
});
