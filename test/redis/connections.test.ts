import { once } from 'node:events';
import { connect as dial, createServer } from 'node:net';
import { Scope } from '@flotilla/base';
import { ABSENT, RedisStore } from '@flotilla/store';
import { expect, onTestFinished, test } from 'vitest';
import { uniqueName } from '../support/objects.ts';
import { intermediateAuthority } from '../support/authorities.ts';
import { redisWith } from './rig.ts';

async function open(access) {
  const store = await RedisStore.open(access);
  onTestFinished(() => store.close());
  return store;
}
const write = (store, key = uniqueName()) =>
  store.commit([{ action: 'put', collection: 'a', key, value: { metadata: {} }, expected: ABSENT }]);
const faultOf = (attempt) =>
  attempt.then(
    () => undefined,
    ({ code, message }) => `${code}: ${message}`,
  );

test('with TLS, passwords and a wait for a replica, a failover loses no acknowledged write', async () => {
  const redis = await redisWith({ replicas: 1, sentinels: 3, tls: true, password: 'p@ss/w:rd%+?#' });
  const store = await open({ ...redis.access, replicas: 1 });
  const [old, start] = [await redis.primary(), await store.revision()];
  const acknowledged = [];
  const writers = Array.from({ length: 8 }, async () => {
    for (let key = uniqueName(); ; key = uniqueName()) acknowledged.push({ key, ...(await write(store, key)) });
  });
  const interrupted = Promise.allSettled(writers);
  await expect.poll(() => acknowledged.length).toBeGreaterThan(200);
  await Promise.all([old.kill(), redis.sentinels[0].kill(), interrupted]);

  await expect
    .poll(() => faultOf(write(store)))
    .toBe('ServiceUnavailable: Redis has 0 replicas online, and writes wait for 1');
  expect((await store.list('a')).entries).toEqual(
    expect.arrayContaining(
      acknowledged.map(({ key, revision }) => ({
        key,
        revision,
        value: { metadata: { resourceVersion: String(revision) } },
      })),
    ),
  );
  await expect(store.follow(['a'], start, new Scope().signal).next()).rejects.toMatchObject({ code: 'Expired' });

  // The Sentinels would do this, but only after ten seconds.
  await old.start();
  await old.call('REPLICAOF', '127.0.0.1', (await redis.primary()).port);
  await expect
    .poll(async () => (await write(store)).revision)
    .toBeGreaterThan(Math.max(...acknowledged.map(({ revision }) => revision)));
});

test('a failover that is asked for is followed, though the old primary still takes writes', async () => {
  const redis = await redisWith({ replicas: 1, sentinels: 1 });
  const store = await open(redis.access);
  const promoted = await redis.failover();
  await expect
    .poll(async () => {
      const key = uniqueName();
      await write(store, key);
      return promoted.call('HEXISTS', '{flotilla}:data:a', key);
    })
    .toBe(1);
});

test('a replica that hangs makes writes unknown, then refused, until it is back', async () => {
  const { access, servers } = await redisWith({ replicas: 1 });
  const store = await open({ ...access, replicas: 1 });
  await expect.poll(() => faultOf(write(store))).toBeUndefined();
  await write(store, 'safe');
  expect(await servers[1].call('HEXISTS', '{flotilla}:data:a', 'safe')).toBe(1);

  await servers[1].kill('SIGSTOP');
  // The second finds the first's key, and to say so would be to acknowledge that.
  const [first, second] = await Promise.all([1, 2].map(() => faultOf(write(store, 'doubtful'))));
  expect(first).toBe("OutcomeUnknown: Redis's replicas did not confirm the write, so it may yet be lost");
  expect(second).toBe(first);
  const refusal = 'ServiceUnavailable: Redis has 0 replicas online, and writes wait for 1';
  await expect.poll(() => faultOf(write(store))).toBe(refusal);
  expect(await faultOf(write(store, 'refused'))).toBe(refusal);
  expect(await store.get('a', 'refused')).toBeUndefined();

  await servers[1].kill('SIGCONT');
  await expect.poll(() => faultOf(write(store))).toBeUndefined();
});

test('when one name leads to a new primary, writes and followers both move there', async () => {
  const { servers } = await redisWith({ replicas: 1 });
  let target = servers[0];
  const name = createServer((client) => {
    const server = dial(target.port, '127.0.0.1');
    for (const socket of [client, server]) socket.on('error', () => [client, server].map((one) => one.destroy()));
    client.pipe(server).pipe(client);
  }).listen(0, '127.0.0.1');
  const nowhere = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  onTestFinished(() => void [name, nowhere].map((server) => server.close()));
  await Promise.all([name, nowhere].map((server) => once(server, 'listening')));
  const store = await open({ url: `redis://127.0.0.1:${name.address().port}` });

  target = servers[1];
  await servers[1].call('REPLICAOF', 'NO', 'ONE');
  await servers[0].call('REPLICAOF', '127.0.0.1', nowhere.address().port);
  await expect.poll(() => faultOf(write(store))).toBeUndefined();

  const batches = store.follow(['a'], await store.revision(), new Scope().signal);
  await batches.next();
  await write(store, 'later');
  for await (const { changes } of batches) if (changes.some(({ key }) => key === 'later')) break;
  expect(await servers[1].call('HEXISTS', '{flotilla}:data:a', 'later')).toBe(1);
});

test('a Redis under an intermediate authority is trusted by that alone', async () => {
  const { access } = await redisWith({ tls: true, authority: await intermediateAuthority() });
  expect(await (await open(access)).revision()).toBeGreaterThan(0);
});

test('a failure to connect names its cause', async () => {
  const { access, servers, sentinels } = await redisWith({ sentinels: 1, tls: true, password: 'hunter2' });
  async function refused(changes, why) {
    const fault = await faultOf(open({ ...access, ...changes }));
    expect(fault).toContain(why);
    expect(fault).not.toContain('hunter2');
  }
  await refused({ tls: undefined }, 'self-signed certificate');
  await refused({ password: 'wrong' }, `${sentinels[0].port}: Redis refuses the user name or the password`);
  await refused(
    { sentinelPassword: 'wrong' },
    `Sentinel at 127.0.0.1:${sentinels[0].port} cannot be used: it refuses the user name`,
  );
  await refused({ url: access.url.replace('/main', '/other') }, 'knows no such primary');
  await refused({ url: sentinels[0].url }, 'this is a Sentinel, whose URL is redis+sentinel://');
  await refused({ url: `${servers[0].url}/99` }, 'DB index is out of range');
  await sentinels[0].kill();
  await refused({}, `Sentinel at 127.0.0.1:${sentinels[0].port} cannot be used: it refuses connections`);
});
