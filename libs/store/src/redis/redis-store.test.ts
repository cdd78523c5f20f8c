import { once } from 'node:events';
import { connect as dial, createServer } from 'node:net';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { ABSENT } from '../contract.ts';
import { startTestRedis } from '../testing.ts';
import { connect } from './connection.ts';
import onlineReplicas from './lua/online-replicas.lua?raw';
import { reservePort } from './ports.ts';
import { PrivateRedis } from './private-redis.ts';
import { RedisStore } from './redis-store.ts';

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
const put = (key, value = 'v') => [{ action: 'put', collection: 'a', key, value, expected: ABSENT }];

async function withSetting(name, value) {
  const [, before] = await raw.config('GET', name);
  await raw.config('SET', name, value);
  onTestFinished(() => raw.config('SET', name, before));
}

test('the format version is stored, and another is refused untouched', async () => {
  await open('format');
  expect(await raw.hget('{format}:meta', 'format')).toBe('1');
  await raw.hset('{future}:meta', 'format', '2');
  await expect(open('future')).rejects.toThrow('format 2');
  expect(await raw.keys('{future}*')).toEqual(['{future}:meta']);
});

test('every key is under the hash tag, and the envelope covers the log too', async () => {
  const envelope = { seal: (value) => `b${btoa(value)}`, open: (sealed) => atob(sealed.slice(1)) };
  const store = await open('sealed', { envelope });
  const { revision } = await store.commit(put('x', 'secret'));
  const names = ['commits', 'data:a', 'keys:a', 'log:a', 'meta'];
  expect((await raw.keys('*sealed*')).sort()).toEqual(names.map((name) => `{sealed}:${name}`));
  const stored = `${revision}:b${btoa('secret')}`;
  expect(await raw.hget('{sealed}:data:a', 'x')).toBe(stored);
  expect((await raw.xrange('{sealed}:log:a', '-', '+'))[0][1]).toEqual(['key', 'x', 'before', '', 'after', stored]);
  expect((await store.get('a', 'x')).value).toBe('secret');
  await expect((await open('sealed')).get('a', 'x')).rejects.toThrow('unknown envelope');
});

test('trimming empties the log of a collection that has gone quiet', async () => {
  const store = await open('trim', { retention: { commits: 2, bytes: 1 << 20 } });
  await store.commit([{ ...put('x')[0], collection: 'quiet' }]);
  for (const key of ['x', 'y', 'z']) await store.commit(put(key));
  expect([await raw.xlen('{trim}:log:quiet'), await raw.xlen('{trim}:log:a')]).toEqual([0, 2]);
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
      doomed = data.includes('doomed');
      if (doomed) sent++;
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
  await vi.waitFor(async () => expect((await store.get('a', 'x')).value).toBe('doomed'), 10_000);
  expect(sent).toBe(1);
});

test('a failure to connect names the cause and not the password', async () => {
  const port = await reservePort();
  await expect(RedisStore.open({ url: `redis://:hunter2@127.0.0.1:${port}` })).rejects.toThrow(
    `cannot use Redis at 127.0.0.1:${port}: connect ECONNREFUSED 127.0.0.1:${port}`,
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
