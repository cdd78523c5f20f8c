import { createHash } from 'node:crypto';
import { systemEnvironment } from '@flotilla/base';
import { manualEnvironment } from '@flotilla/base/testing';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { ABSENT } from './contract.ts';
import { MemoryStore } from './memory-store.ts';
import { RedisStore } from './redis/redis-store.ts';
import { startTestRedis } from './testing.ts';

let redis;
let prefixes = 0;
beforeAll(async () => void (redis = await startTestRedis()));
afterAll(() => redis.dispose());

const implementations = {
  memory: {
    open: (retention) => new MemoryStore(systemEnvironment.clock, retention),
    restart: (store) => store.beginEpoch(),
  },
  Redis: {
    open: (retention) => RedisStore.open({ url: redis.server.url, prefix: `test${++prefixes}`, retention }),
    async restart(store) {
      await redis.server.stop('SIGKILL');
      await redis.server.start();
      await vi.waitFor(() => store.revision(), 10_000);
    },
  },
};

const saying = (text, more) => ({ kind: 'Note', metadata: {}, text, ...more });
const put = (key, text, expected = ABSENT, collection = 'a') => ({
  action: 'put',
  collection,
  key,
  value: saying(text),
  expected,
});
const entry = (key, text, revision) => ({
  key,
  revision,
  value: saying(text, { metadata: { resourceVersion: String(revision) } }),
});
const del = (key, expected) => ({ action: 'delete', collection: 'a', key, expected });
const check = (key, expected) => ({ action: 'check', collection: 'a', key, expected });
const pairs = ({ entries }) => entries.map(({ key, value }) => [key, value.text]);
const times = (length, make) => Array.from({ length }, (_, index) => make(index));
const [ann, bob] = ['ann', 'bob'].map((id) => ({ id, note: `${id}:1` }));

function follower(store, collections, after, asks) {
  const abort = new AbortController();
  onTestFinished(() => abort.abort());
  const batches = store.follow(collections, after, abort.signal, asks)[Symbol.asyncIterator]();
  return {
    abort,
    async until(revision) {
      const seen = [];
      do seen.push((await batches.next()).value);
      while (seen.at(-1).revision < revision);
      return seen;
    },
  };
}

describe.each(Object.entries(implementations))('the store contract on %s', (_, { open, restart }) => {
  async function newStore(retention) {
    const store = await open(retention);
    onTestFinished(() => store.close());
    return store;
  }

  describe('a commit is a transaction', () => {
    test('writes take consecutive revisions', async () => {
      const store = await newStore();
      const { revision } = await store.commit([put('x', '1'), check('y', ABSENT), put('x', '2', ABSENT, 'b')]);
      expect(await store.get('a', 'x')).toEqual(entry('x', '1', revision - 1));
      expect(await store.get('b', 'x')).toEqual(entry('x', '2', revision));
      expect(await store.revision()).toBe(revision);
    });

    test.each([
      ['a put of a key that exists', () => put('x', 'again')],
      ['a put at a stale revision', (revision) => put('x', 'late', revision - 1)],
      ['a delete at a stale revision', (revision) => del('x', revision - 1)],
      ['a check that fails', () => check('x', ABSENT)],
      ['a check of a key that is absent', (revision) => check('gone', revision)],
    ])('%s names its step, and nothing is written', async (_, badStep) => {
      const store = await newStore();
      const { revision } = await store.commit([put('x', '1')]);
      expect(await store.commit([put('y', '2'), badStep(revision)])).toEqual({ outcome: 'conflict', index: 1 });
      expect(await store.list('a')).toMatchObject({ revision, entries: [{ key: 'x', value: { text: '1' } }] });
    });

    test('one of twenty racing writers wins', async () => {
      const store = await newStore();
      const results = await Promise.all(times(20, (index) => store.commit([put('x', `${index}`)])));
      expect(results.filter(({ outcome }) => outcome === 'committed')).toHaveLength(1);
    });

    test('a key cannot be written twice', async () => {
      const store = await newStore();
      await expect(store.commit([put('x', '1'), put('x', '2')])).rejects.toThrow('twice');
    });

    test('values and keys are opaque', async () => {
      const store = await newStore();
      const [key, value] = ['*[a] \n{x}:🚢', { list: [], n: 9007199254740993n, text: '\0 世界' }];
      await store.commit([put(key, value), put('empty', '')]);
      expect(pairs(await store.list('a'))).toEqual([
        [key, value],
        ['empty', ''],
      ]);
    });

    test('a check of the spec passes after a write of the status, and after no other', async () => {
      const store = await newStore();
      async function write(more) {
        const { revision: expected = ABSENT, value: previous } = (await store.get('a', 'x')) ?? {};
        return (await store.commit([{ ...put('x', '', expected), value: saying('', more), previous }])).revision;
      }
      const read = await write();
      const passes = async () => (await store.commit([{ ...check('x', read), action: 'checkSpec' }])).outcome;
      await write({ status: { count: 1 } });
      expect(await passes()).toBe('committed');
      await write({ status: { count: 1 }, edited: true });
      expect(await passes()).toBe('conflict');
    });

    test('ten thousand writes fit in one', async () => {
      const store = await newStore();
      await store.commit(times(10_000, (index) => put(`k${index}`, 'v')));
      expect((await store.list('a')).entries).toHaveLength(10_000);
    });
  });

  describe('lists', () => {
    test('are in byte order, by prefix and in pages', async () => {
      const store = await newStore();
      await store.commit(['n/🚢', 'n/\uffff', 'n/a', 'n-1/a', 'n0/a'].map((key) => put(key, '')));
      const first = await store.list('a', { prefix: 'n/', limit: 2 });
      const second = await store.list('a', { prefix: 'n/', limit: 1, after: 'n/\uffff' });
      expect([first, second].map(({ entries, more }) => [entries.map(({ key }) => key), more])).toEqual([
        [['n/a', 'n/\uffff'], true],
        [['n/🚢'], false],
      ]);
    });

    test('stay within their prefix, whatever they start after', async () => {
      const store = await newStore();
      await store.commit(['a/1', 'a/2', 'b/1'].map((key) => put(key, '')));
      expect(pairs(await store.list('a', { prefix: 'b/', after: 'a/1' }))).toEqual([['b/1', '']]);
    });

    test('show an earlier revision as it was', async () => {
      const store = await newStore();
      const { revision } = await store.commit([put('a', '1'), put('c', '1'), put('e', '1')]);
      await store.commit([del('a', revision - 2), put('b', 'new'), put('c', '2', revision - 1), del('e', revision)]);
      expect(pairs(await store.list('a', { revision }))).toEqual([
        ['a', '1'],
        ['c', '1'],
        ['e', '1'],
      ]);
      expect(pairs(await store.list('a', { revision, after: 'a', limit: 1 }))).toEqual([['c', '1']]);
    });

    test('show one moment while a writer moves value between distant keys', async () => {
      const store = await newStore();
      await store.commit(times(1600, (index) => put(`k${String(index).padStart(4, '0')}`, '0')));
      let listing = true;
      const writing = (async () => {
        for (let moved = 1; listing; moved++) {
          const [first, last] = await Promise.all([store.get('a', 'k0000'), store.get('a', 'k1599')]);
          await store.commit([put(first.key, `${-moved}`, first.revision), put(last.key, `${moved}`, last.revision)]);
        }
      })();
      const lists = [];
      for (let round = 0; round < 5; round++) lists.push(await store.list('a'));
      listing = false;
      await writing;
      const totals = lists.map(({ entries }) => [
        entries.length,
        entries.reduce((sum, { value }) => sum + +value.text, 0),
      ]);
      expect(totals).toEqual(times(5, () => [1600, 0]));
      expect(lists[4].revision).toBeGreaterThan(lists[0].revision);
    });
  });

  describe('followers', () => {
    test('see their collections in order, with the previous value', async () => {
      const store = await newStore();
      const start = await store.revision();
      await store.commit([put('x', '1'), put('x', 'other', ABSENT, 'unwanted'), put('y', '1', ABSENT, 'b')]);
      await store.commit([put('x', '2', start + 1)]);
      await store.commit([del('x', start + 4)]);
      const changes = (await follower(store, ['b', 'a'], start).until(start + 5)).flatMap((batch) => batch.changes);
      expect(
        changes.map((one) => [one.revision - start, one.collection, one.before?.value.text, one.after?.value.text]),
      ).toEqual([
        [1, 'a', undefined, '1'],
        [3, 'b', undefined, '1'],
        [4, 'a', '1', '2'],
        [5, 'a', '2', undefined],
      ]);
    });

    test('see whole objects, whichever part was written, and whether it was in bulk', async () => {
      const store = await newStore();
      const start = await store.revision();
      const large = { data: { key: 'x'.repeat(5000) } };
      const versions = [large, { ...large, status: 1 }, { ...large, status: 2 }, { status: 2 }, large].map((more) =>
        saying('', more),
      );
      for (const [index, value] of versions.entries()) {
        await store.commit([
          { ...put('x', '', index && start + index), value, previous: versions[index - 1], isBulk: index === 2 },
        ]);
      }
      const changes = (await follower(store, ['a'], start).until(start + 5)).flatMap((batch) => batch.changes);
      const stored = versions.map((value, index) => ({
        ...value,
        metadata: { resourceVersion: String(start + index + 1) },
      }));
      expect(changes.map(({ before, after, isBulk }) => [before?.value, after.value, isBulk])).toEqual(
        stored.map((value, index) => [stored[index - 1], value, index === 2]),
      );
    });

    test('are spared what they say that they know', async () => {
      const store = await newStore();
      const start = await store.revision();
      const following = follower(store, ['a'], start, { knownUpTo: async () => start + 1 });
      await following.until(start);
      await store.commit([put('known', '1')]);
      await store.commit([put('new', '1')]);
      const changes = (await following.until(start + 2)).flatMap((batch) => batch.changes);
      expect(changes.map(({ key }) => key)).toEqual(['new']);
    });

    test('see no gap, no repeat and no half transaction, from a backlog and live', async () => {
      const store = await newStore();
      const start = await store.revision();
      const write = (index) => store.commit(['a', 'a', 'b'].map((one, at) => put(`${index}-${at}`, '', ABSENT, one)));
      await Promise.all(times(1200, write));
      const following = follower(store, ['a', 'b'], start).until(start + 3 * 1300);
      for (let index = 1200; index < 1300; index++) await write(index);
      const batches = await following;
      expect(batches.filter(({ changes }) => changes.length % 3 !== 0)).toEqual([]);
      const revisions = batches.flatMap(({ changes }) => changes.map(({ revision }) => revision - start));
      expect(revisions).toEqual(times(3 * 1300, (index) => index + 1));
    });

    test('keep up with the revision while their collections are quiet', async () => {
      const store = await newStore({ commits: 3, bytes: 1 << 20 });
      const quiet = follower(store, ['quiet'], await store.revision());
      for (let index = 0; index < 10; index++) {
        const { revision } = await store.commit([put(`k${index}`, '')]);
        expect((await quiet.until(revision)).at(-1)).toEqual({ revision, changes: [] });
      }
    });

    test.each([
      ['count', { commits: 3, bytes: 1 << 20 }],
      ['size', { commits: 1000, bytes: 3500 }],
    ])('get Expired when they are behind a log trimmed by %s', async (_, retention) => {
      const store = await newStore(retention);
      const incompressible = createHash('shake256', { outputLength: 750 }).digest('base64');
      const { revision: start } = await store.commit([put('k', incompressible)]);
      for (let index = 0; index < 5; index++) await store.commit([put('k', incompressible, start + index)]);
      await expect(follower(store, ['a'], start + 1).until(start + 5)).rejects.toMatchObject({ code: 'Expired' });
      await expect(store.list('a', { revision: start + 1 })).rejects.toMatchObject({ code: 'Expired' });
      expect((await follower(store, ['a'], start + 2).until(start + 5))[0].changes).toHaveLength(3);
    });

    test('cannot start in the future', async () => {
      const store = await newStore();
      const future = (await store.revision()) + 1;
      await expect(follower(store, ['a'], future).until(future)).rejects.toMatchObject({ code: 'Expired' });
      await expect(store.list('a', { revision: future })).rejects.toMatchObject({ code: 'Expired' });
    });

    test('stop waiting when aborted', async () => {
      const store = await newStore();
      const { abort, until } = follower(store, ['a'], await store.revision());
      const waiting = until(Infinity);
      abort.abort();
      await expect(waiting).rejects.toMatchObject({ name: 'AbortError' });
    });
  });

  test('a restart keeps acknowledged writes, jumps the revision, ends leases and makes followers list again', async () => {
    const store = await newStore();
    const [lease] = await store.holdLeases(ann, ['job'], 60_000);
    const { revision } = await store.commit([put('x', '1')]);
    const waiting = follower(store, ['a'], revision);
    await waiting.until(revision);
    await restart(store);
    expect(await store.get('a', 'x')).toEqual(entry('x', '1', revision));
    expect(await store.revision()).toBeGreaterThan(revision);
    await expect(waiting.until(Infinity)).rejects.toMatchObject({ code: 'Expired' });
    await expect(store.commit([put('y', '1')], lease)).rejects.toMatchObject({ code: 'Fenced' });
  });

  describe('leases', () => {
    test('have one holder, and keep their token when renewed', async () => {
      const store = await newStore();
      const [lease] = await store.holdLeases(ann, ['job'], 60_000);
      expect(lease).toMatchObject({ name: 'job', holder: ann });
      expect(await store.holdLeases(bob, ['job'], 60_000)).toEqual([lease]);
      const holder = { ...ann, note: 'a newer note' };
      await store.holdLeases(holder, ['job'], 60_000);
      expect(await store.leases()).toEqual([{ ...lease, holder }]);
      expect(await store.commit([put('x', '1')], lease)).toMatchObject({ outcome: 'committed' });
    });

    test('fence out a holder that was paused past its time, even if it takes the lease again', async () => {
      const store = await newStore();
      const [stale] = await store.holdLeases(ann, ['job'], 5);
      await vi.waitFor(() =>
        expect(store.commit([check('x', ABSENT)], stale)).rejects.toMatchObject({ code: 'Fenced' }),
      );
      expect(await store.holdLeases(ann, ['job'], 60_000)).toMatchObject([{ holder: ann }]);
      await expect(store.commit([put('x', '1')], stale)).rejects.toMatchObject({ code: 'Fenced' });
      expect(await store.get('a', 'x')).toBeUndefined();
    });

    test('that ran out are resumed by their holder, unless another has had them since', async () => {
      const store = await newStore();
      async function lapse(holder, names) {
        const leases = await store.holdLeases(holder, names, 5);
        await expect.poll(() => store.leases()).toEqual([]);
        return leases;
      }
      const kept = (await lapse(ann, ['kept', 'lent'])).find(({ name }) => name === 'kept');
      await lapse(bob, ['lent']);
      const resumed = async () =>
        (await store.holdLeases(ann, ['kept', 'lent'], 60_000)).flatMap(({ resumes }) => resumes ?? []);
      expect([await resumed(), await resumed()]).toEqual([[kept.token], []]);
    });

    test('are announced each time that one is given up', async () => {
      const [store, scope] = [await newStore(), new AbortController()];
      let announced = 0;
      store.onLeaseReleased(() => announced++, scope.signal);
      await store.holdLeases(ann, ['a', 'b'], 60_000);
      await store.holdLeases(ann, ['a'], 60_000);
      await expect.poll(() => announced).toBe(1);
      await store.holdLeases(ann, ['a'], 60_000);
      await store.holdLeases(ann, [], 60_000);
      await expect.poll(() => announced).toBe(2);
      scope.abort();
    });

    test('pass on at once when given up', async () => {
      const store = await newStore();
      const [given] = await store.holdLeases(ann, ['job'], 60_000);
      expect(await store.holdLeases(ann, [], 60_000)).toEqual([]);
      expect(await store.holdLeases(bob, ['job'], 60_000)).toMatchObject([{ holder: bob }]);
      await expect(store.commit([put('x', '1')], given)).rejects.toMatchObject({ code: 'Fenced' });
    });
  });
});

test("a store in memory does not give out a lost predecessor's tokens", async () => {
  const { clock } = manualEnvironment();
  const takeLease = () => new MemoryStore(clock).holdLeases({ id: 'ann', note: '' }, ['job'], 60_000);
  const [first] = await takeLease();
  clock.advance(1);
  expect((await takeLease())[0].token).not.toBe(first.token);
});
