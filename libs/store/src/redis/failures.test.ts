// Each state is made on a real Redis, and must be refused with its cause.
import { readdirSync, readFileSync } from 'node:fs';
import { appendFile, rm } from 'node:fs/promises';
import { expect, onTestFinished, test } from 'vitest';
import { restoreBackup } from '../backup/restore.ts';
import { takeBackup } from '../backup/take.ts';
import { ABSENT } from '../contract.ts';
import { connect, documentedAcl, startTestRedis } from '../testing.ts';
import { classify } from './failures.ts';
import { RedisStore } from './redis-store.ts';

async function setUp() {
  const redis = await startTestRedis();
  const raw = await connect(redis.server.url);
  await raw.acl('SETUSER', 'flotilla', ...documentedAcl('secret'));
  const url = `redis://flotilla:secret@127.0.0.1:${new URL(redis.server.url).port}`;
  const store = await RedisStore.open({ url });
  onTestFinished(async () => {
    raw.disconnect();
    await store.close();
    await redis.dispose();
  });
  return { ...redis, raw, store, url };
}

const faultOf = (attempt) =>
  attempt.then(
    () => 'none',
    ({ code, message }) => `${code}: ${message}`,
  );
const write = (store) =>
  faultOf(store.commit([{ action: 'put', collection: 'a', key: 'x', value: { metadata: {} }, expected: ABSENT }]));
const hangUp = (raw) => raw.client('KILL', 'USER', 'flotilla');

test.each([
  ['it refuses connections (ECONNREFUSED)', ({ server }) => server.stop('SIGKILL')],
  ['min-replicas-to-write (NOREPLICAS)', ({ raw }) => raw.config('SET', 'min-replicas-to-write', 1)],
  [
    'the password (WRONGPASS)',
    async ({ raw }) => {
      await raw.acl('SETUSER', 'flotilla', 'resetpass', '>other');
      await hangUp(raw);
    },
  ],
  [
    'maxclients',
    async ({ raw }) => {
      await raw.config('SET', 'maxclients', 1);
      await hangUp(raw);
    },
  ],
  [
    'held up by a script (BUSY)',
    async ({ raw }) => {
      await raw.config('SET', 'busy-reply-threshold', 1);
      raw.eval('while true do end', 0).catch(() => undefined);
    },
  ],
  [
    'cannot save a snapshot (MISCONF)',
    async ({ raw, directory }) => {
      await raw.config('SET', 'save', '3600 1');
      await rm(directory, { recursive: true });
      await raw.bgsave();
    },
  ],
  ['lacks the keys ~{flotilla}:* (NOPERM)', ({ raw }) => raw.acl('SETUSER', 'flotilla', 'resetkeys')],
])('a write is refused with "%s"', async (cause, arrange) => {
  const rig = await setUp();
  await arrange(rig);
  await expect.poll(() => faultOf(rig.store.commit([]))).toMatch(/^ServiceUnavailable: Redis/);
  await expect.poll(() => write(rig.store)).toContain(cause);
  await expect.poll(() => rig.store.health.fault).toContain(cause);
});

test('a Redis that is loading says so', async () => {
  const { raw, server, directory, store } = await setUp();
  const other = await RedisStore.open({ url: server.url });
  onTestFinished(() => other.close());
  await raw.mset(...Array.from({ length: 20_000 }, (_, index) => [`k${index}`, 'v']).flat());
  await raw.bgrewriteaof();
  await expect.poll(() => raw.info('persistence')).toMatch(/aof_rewrite_in_progress:0[^]*aof_rewrites:1/);
  await store.close();
  await server.stop();
  await appendFile(`${directory}/redis.conf`, 'key-load-delay 10000\nloading-process-events-interval-bytes 1024\n');
  void server.start().catch(() => undefined);
  await expect.poll(() => write(other)).toMatch(/^ServiceUnavailable: Redis is loading its data/);
});

test('each command of the documented ACL is needed, and its lack is named and stores nothing', async () => {
  const { raw, store } = await setUp();
  const commands = documentedAcl('').filter((rule) => rule.startsWith('+'));
  await store.commit([]);
  const before = await raw.keys('*');
  for (const command of commands.filter((one) => one !== '+eval')) {
    await raw.acl('SETUSER', 'flotilla', command.replace('+', '-'));
    expect(await write(store)).toBe(`ServiceUnavailable: Redis's ACL for this user lacks ${command} (NOPERM)`);
    await raw.acl('SETUSER', 'flotilla', command);
  }
  expect(await raw.keys('*')).toEqual(before);
  expect(await write(store)).toBe('none');

  const lua = new URL('lua/', import.meta.url);
  const called = readdirSync(lua)
    .filter((name) => name !== 'restore.lua' && name !== 'upgrade.lua')
    .flatMap((name) => [...readFileSync(new URL(name, lua), 'utf8').matchAll(/redis\.call\('(\w+)'/g)])
    .map(([, name]) => `+${name.toLowerCase()}`);
  expect(new Set([...called, '+eval', '+evalsha', '+xread'])).toEqual(new Set(commands));
});

test('a backup and a restore name what they lack, and work with it', async () => {
  const { raw, store, url } = await setUp();
  await write(store);
  await expect(takeBackup({ url })).rejects.toThrow('lacks +smembers');
  await raw.acl('SETUSER', 'flotilla', '+smembers', '+scan', '+unlink');
  const backup = await takeBackup({ url });
  await raw.flushall();
  await restoreBackup({ url }, backup, () => false);
  expect(await store.get('a', 'x')).toBeDefined();
});

test('a script that fails part of the way is not called a refusal', async () => {
  const { raw, store } = await setUp();
  await raw.set('{flotilla}:keys:a', 'not a sorted set');
  expect(await write(store)).toMatch(/^OutcomeUnknown: .*Redis answered: WRONGTYPE/);
});

test.each([
  ["Stream isn't writeable and enableOfflineQueue options is false", 'the connection was closed', true],
  ['Reached the max retries per request limit (which is 0).', 'the connection was closed', false],
  ['Command aborted due to connection close', 'the connection was closed', false],
  ['Connection is closed.', 'the connection was closed', false],
  ['Command timed out', 'it does not answer in time', false],
  ["Socket timeout. Expecting data, but didn't receive any in 5000ms.", 'it does not answer in time', false],
  ['Words of a later release', 'the connection was closed', false],
])('ioredis\'s "%s" is not passed on', (text, why, hasNotRun) => {
  const message = `Redis is not reachable: ${why}`;
  expect(classify(new Error(text))).toEqual({ reason: 'Unreachable', message, hasNotRun });
});
