import { randomBytes } from 'node:crypto';
import { Scope } from '@flotilla/base';
import { expect, onTestFinished, test } from 'vitest';
import { ABSENT } from '../contract.ts';
import { connect, startTestRedis } from '../testing.ts';
import { RedisStore } from './redis-store.ts';
import { isAllowedWhenFull } from './when-full.ts';

const note = (text, metadata = {}) => ({ kind: 'Note', metadata, text });
const create = (key, text = '') => ({ action: 'put', collection: 'a', key, value: note(text), expected: ABSENT });
const update = (value) => ({ ...create('x'), value, previous: note('old'), expected: 1 });
const remove = (key, expected = 1) => ({ action: 'delete', collection: 'a', key, expected });
const byUser = (...steps) => steps.map((step) => ({ ...step, isByUser: true }));

test.each([
  [true, 'a probe', []],
  [true, "a user's deletion", byUser(remove('x'))],
  [true, "a user's deletion that a finalizer holds up", byUser(update(note('old', { deletionTimestamp: 'now' })))],
  [true, "a user's edit that adds nothing", byUser(update(note('new')))],
  [false, "a user's edit that adds a byte", byUser(update(note('more')))],
  [false, "a user's new object, even with a deletion", byUser(create('y'), remove('x'))],
  [true, "a service's update", [update(note('much more'))]],
  [true, "a service's new object with a deletion", [create('y'), remove('x')]],
  [false, "a service's new object with an update", [create('y'), update(note('new'))]],
])('%s: a full Redis takes %s', (isAllowed, _what, steps) => expect(isAllowedWhenFull(steps)).toBe(isAllowed));

test('one large deletion makes room, though it is the newest commit, and what shared its turn is refused alone', async () => {
  const redis = await startTestRedis();
  const [raw, store] = [await connect(redis.server.url), await RedisStore.open({ url: redis.server.url })];
  onTestFinished(() => (raw.disconnect(), store.close().then(redis.dispose)));
  const { revision } = await store.commit([create('large', randomBytes(2 << 20).toString('base64'))]);
  // Or else their buffers would count, and then shrink by themselves.
  await raw.client('KILL', 'TYPE', 'normal');
  const used = Number(/used_memory:(\d+)/.exec(await raw.info('memory'))[1]);
  await raw.config('SET', 'maxmemory', used - 500_000);
  await expect.poll(() => store.health.warnings.join()).toContain('has reached its maxmemory');

  const [refused, deleted] = await Promise.allSettled([
    store.commit([create('x')]),
    store.commit([remove('large', revision)]),
  ]);
  expect([refused.reason.message, deleted.value.outcome]).toEqual([expect.stringContaining('(OOM)'), 'committed']);
  await expect.poll(() => store.health.warnings).toEqual([]);
  expect(await raw.hlen('{flotilla}:bodies')).toBe(0);
  await expect(store.follow(['a'], revision, new Scope().signal).next()).rejects.toMatchObject({ code: 'Expired' });

  const batches = store.follow(['a'], deleted.value.revision, new Scope().signal);
  await store.commit([create('x')]);
  expect((await batches.next()).value.changes).toMatchObject([{ key: 'x' }]);
});
