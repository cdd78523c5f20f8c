import { setImmediate as nextTurn } from 'node:timers/promises';
import { FlotillaError } from '@flotilla/base';
import { deepFreeze } from '@flotilla/base/json';
import { manualEnvironment } from '@flotilla/base/testing';
import { RECONCILES_PER_KEY_PER_SECOND, watch } from '@flotilla/controller';
import { withMarks } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { create, MemoryStore, Objects, put, remove } from '@flotilla/store';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { referencedView } from './cache/referenced.ts';
import { namesOnly } from './cache/selection.ts';
import { fairShare } from './fair-share.ts';
import { createLogger } from './log.ts';
import { Runtime } from './runtime.ts';
import { HANDOVER_GRACE_MS, LEASE_RENEWAL_MS, LEASE_TTL_MS } from './sharding.ts';

const { ConfigMap, Secret } = builtIn;
const named = (name, labels, kind = 'ConfigMap') => ({
  apiVersion: 'v1',
  kind,
  metadata: { namespace: 'n', name, labels },
});

let environment, store, objects, logged;
beforeEach(() => {
  environment = manualEnvironment();
  store = new MemoryStore(environment.clock);
  objects = new Objects(store, environment);
  logged = [];
});

function newRuntime(over = store) {
  const runtime = new Runtime(
    over,
    environment,
    createLogger('debug', { write: (line) => logged.push(JSON.parse(line)) }),
  );
  onTestFinished(() => runtime.stop());
  return runtime;
}

const managerOf = (runtime, partitions = 1) => runtime.controllers.start('test', { partitions });
const shardingOf = async (runtime, partitions) => (await managerOf(runtime, partitions)).sharding;

/** Moves the clock on at each look, until the value is the one expected. */
const ticking = (step, read) =>
  expect.poll(() => {
    environment.clock.advance(step);
    return read();
  });

describe('the cache', () => {
  test('does not take "not read yet" for "absent"', () => {
    expect(() => newRuntime().cache.view(ConfigMap).get('n/a')).toThrow('configmaps has not been read yet');
  });

  test('keeps frozen objects and their indexes current', async () => {
    const {
      cache,
      tasks: { signal },
    } = newRuntime();
    const a = await objects.write(create(ConfigMap, named('a', { tier: 'web' })));
    const maps = cache.view(ConfigMap);
    await cache.sync(signal);
    const byTier = maps.index(({ metadata }) => [metadata.labels?.tier]);
    expect(byTier.get('web')).toEqual([a]);
    expect(() => (maps.get('n/a').metadata.labels.tier = 'db')).toThrow(TypeError);
    const moved = await objects.write(put(ConfigMap, a, withMarks(a, { labels: { tier: 'db' } })));
    await cache.sync(signal);
    expect([[...byTier.values()], byTier.get('db')]).toEqual([['db'], [moved]]);
  });

  test("takes its own commits in without reading them, and others' between them in their order", async () => {
    const runtime = newRuntime();
    const [{ cache }, { signal }] = [runtime, runtime.tasks];
    const [maps, seen] = [cache.view(ConfigMap), []];
    maps.subscribe(({ after }) => seen.push(after.metadata.name));
    await cache.sync(signal);
    const data = deepFreeze({ shared: 'yes' });
    await runtime.objects.write(create(ConfigMap, { ...named('first'), data }));
    expect(maps.get('n/first').data).toBe(data);
    expect(maps.get('n/first')).toStrictEqual(await objects.get(ConfigMap, named('first').metadata));

    const names = Array.from({ length: 30 }, (_, index) => `map${index}`);
    const writerOf = (index) => (index % 3 === 1 ? objects : runtime.objects);
    await Promise.all(names.map((name, index) => writerOf(index).write(create(ConfigMap, named(name)))));
    await cache.sync(signal);
    expect(seen).toEqual(['first', ...names]);
  });

  test('lets the event loop turn while it reads a long list, and calls none of that filled', async () => {
    await objects.commit(Array.from({ length: 4001 }, (_, index) => create(ConfigMap, named(`map${index}`))));
    const { cache } = newRuntime();
    const [maps, counts] = [cache.view(ConfigMap), []];
    for (; !cache.isFilled; await nextTurn()) counts.push(maps.keys().length);
    expect(counts).toContain(2000);
    expect(maps.keys().length).toBe(4001);
  });

  describe('an index over a long list that is already there', () => {
    const names = Array.from({ length: 6001 }, (_, index) => `map${String(index).padStart(4, '0')}`);
    const tierOf = ({ metadata }) => [metadata.labels.tier];
    let runtime, maps;
    beforeEach(async () => {
      await objects.commit(names.map((name) => create(ConfigMap, named(name, { tier: 'web' }))));
      runtime = newRuntime();
      maps = runtime.cache.view(ConfigMap);
      await runtime.cache.sync(runtime.tasks.signal);
    });

    test('lets the event loop turn while it is built, and the cache is not filled until then', async () => {
      const [valuesOf, counts] = [vi.fn(tierOf), []];
      maps.index(valuesOf);
      const filled = runtime.cache.reached(0, runtime.tasks.signal).then(() => valuesOf.mock.calls.length);
      for (; !runtime.cache.isFilled; await nextTurn()) counts.push(valuesOf.mock.calls.length);
      expect([counts, await filled]).toEqual([[2000, 4000, 6000], 6001]);
    });

    test.each([
      ['get', (index) => index.get('web').length, 6001],
      ['count', (index) => index.count('web'), 6001],
      ['has', (index) => index.has('map6000'), true],
      ['values', (index) => [...index.values()].length, 6002],
    ])('is whole for a call of %s that does not wait', (_, read, expected) => {
      expect(read(maps.index((map) => [...tierOf(map), map.metadata.name]))).toBe(expected);
    });

    test('has the changes that were made meanwhile, to objects that it had seen and to others', async () => {
      const byTier = maps.index(tierOf);
      const relabel = (map, labels) => put(ConfigMap, map, withMarks(map, { labels }));
      const changesAt = (first) => {
        const [moved, touched, gone] = names.slice(first).map((name) => maps.get(`n/${name}`));
        return [relabel(moved, { tier: 'db' }), relabel(touched, { other: 'label' }), remove(ConfigMap, gone)];
      };
      await runtime.objects.commit([
        ...changesAt(0),
        ...changesAt(5998),
        create(ConfigMap, named('new', { tier: 'db' })),
      ]);
      expect([runtime.cache.isFilled, maps.size]).toEqual([false, 6000]);
      await runtime.cache.sync(runtime.tasks.signal);
      const inDb = byTier.get('db').map(({ metadata }) => metadata.name);
      expect([inDb.sort(), byTier.count('web')]).toEqual([['map0000', 'map5998', 'new'], 5997]);
    });
  });

  test('never shows half a transaction, even for a kind that is added under load', async () => {
    const {
      cache,
      tasks: { signal },
    } = newRuntime();
    const maps = cache.view(ConfigMap);
    const pair = (index) =>
      objects.commit([create(ConfigMap, named(`m${index}`)), create(Secret, named(`m${index}`, {}, 'Secret'))]);
    for (let index = 0; index < 10; index++) await pair(index);
    const secrets = cache.view(Secret);
    const differences = [];
    secrets.subscribe(() => differences.push(maps.keys().length - secrets.keys().length));
    for (let index = 10; index < 50; index++) await pair(index);
    await cache.sync(signal);
    expect(differences).toEqual(Array(50).fill(0));
  });

  test('logs an index that throws, and goes on', async () => {
    const {
      cache,
      tasks: { signal },
    } = newRuntime();
    const maps = cache.view(ConfigMap);
    const byTier = maps.index(({ metadata }) => [metadata.labels.tier]);
    await objects.commit([create(ConfigMap, named('bare')), create(ConfigMap, named('good', { tier: 'web' }))]);
    await cache.sync(signal);
    expect([maps.keys().length, byTier.get('web').length]).toEqual([2, 1]);
    expect(logged).toMatchObject([{ msg: 'a cache listener failed', key: 'n/bare' }]);
  });

  test('lists again in a new epoch, and reports only what differs', async () => {
    const {
      cache,
      tasks: { signal },
    } = newRuntime();
    const [, gone] = await Promise.all(['same', 'gone'].map((name) => objects.write(create(ConfigMap, named(name)))));
    const maps = cache.view(ConfigMap);
    await cache.sync(signal);
    const changes = [];
    maps.subscribe(({ key, after, listed }) => changes.push([key, Boolean(after), listed]));
    const writes = objects.commit([remove(ConfigMap, gone), create(ConfigMap, named('new'))]);
    store.beginEpoch();
    await writes;
    await cache.sync(signal);
    expect(changes).toEqual([
      ['n/gone', false, true],
      ['n/new', true, true],
    ]);
  });
});

describe('a partial view', () => {
  const withData = (name) => ({ ...named(name), data: { key: 'value' } });
  const startingWith = (letter) => (key) => key.startsWith(`n/${letter}`);
  beforeEach(() => objects.commit(['a1', 'a2', 'b1'].map((name) => create(ConfigMap, withData(name)))));

  test('holds only its keys, and does not take another for absent', async () => {
    const { cache, tasks } = newRuntime();
    const maps = cache.partialView(ConfigMap, { keys: startingWith('a') });
    await cache.sync(tasks.signal);
    await objects.commit(['a3', 'b2'].map((name) => create(ConfigMap, named(name))));
    await cache.sync(tasks.signal);
    expect([maps.keys(), maps.get('n/a9')]).toEqual([['n/a1', 'n/a2', 'n/a3'], undefined]);
    expect(() => maps.get('n/b1')).toThrow('has not been read yet');
  });

  test('lists the keys that it gains, and drops the others without calling them deleted', async () => {
    const { cache, tasks } = newRuntime();
    const [maps, changes] = [cache.partialView(ConfigMap, { keys: startingWith('a') }), []];
    const all = maps.index(() => ['all']);
    await cache.sync(tasks.signal);
    maps.subscribe(({ key, after }) => changes.push([key, Boolean(after)]));
    maps.select({ keys: startingWith('b') }, '');
    expect(cache.isFilled).toBe(false);
    for (const key of ['n/a1', 'n/b1']) expect(() => maps.get(key)).toThrow('has not been read yet');
    await cache.sync(tasks.signal);
    expect([maps.keys(), all.get('all').length, changes]).toEqual([['n/b1'], 1, [['n/b1', true]]]);
  });

  test('reads only its prefix from the store, and nothing when it only loses keys', async () => {
    const { cache, tasks } = newRuntime();
    const list = vi.spyOn(objects.store, 'list');
    onTestFinished(() => list.mockRestore());
    const maps = cache.partialView(ConfigMap, { keys: startingWith('a'), prefix: 'n/a' });
    await cache.sync(tasks.signal);
    maps.select({ keys: (key) => key === 'n/a2', prefix: 'n/a' }, undefined);
    expect([cache.isFilled, maps.keys()]).toEqual([true, ['n/a2']]);
    await cache.sync(tasks.signal);
    expect(list.mock.calls).toEqual([['configmaps', expect.objectContaining({ prefix: 'n/a' })]]);
  });

  describe('of what others refer to', () => {
    const referrer = (name, to) => named(name, { to }, 'Secret');
    function follow({ cache }) {
      const of = vi.fn(({ metadata }) => [`n/${metadata.labels.to}`]);
      return { of, maps: referencedView(cache, ConfigMap, { from: cache.view(Secret), of }) };
    }

    test('keeps an object until its last referrer goes, and does not know a new one until it is listed', async () => {
      const runtime = newRuntime();
      const { maps } = follow(runtime);
      async function keysAfter(...operations) {
        await objects.commit(operations);
        await runtime.cache.sync(runtime.tasks.signal);
        return maps.keys();
      }
      const removal = async (name) => remove(Secret, await objects.get(Secret, { namespace: 'n', name }));
      let early;
      runtime.cache.view(Secret).subscribe(({ key }) => {
        if (key === 'n/z') early = new Promise((resolve) => resolve(maps.get('n/b1'))).catch(({ message }) => message);
      });
      expect(await keysAfter(create(Secret, referrer('x', 'a1')), create(Secret, referrer('y', 'a1')))).toEqual([
        'n/a1',
      ]);
      expect(await keysAfter(await removal('x'))).toEqual(['n/a1']);
      expect(await keysAfter(await removal('y'), create(Secret, referrer('z', 'b1')))).toEqual(['n/b1']);
      expect(() => maps.get('n/a1')).toThrow('has not been read yet');
      expect(await early).toContain('has not been read yet');
    });

    test('looks at each referrer twice, however many there are', async () => {
      await objects.commit(
        Array.from({ length: 200 }, (_, index) => create(Secret, referrer(`s${index}`, `a${index}`))),
      );
      const runtime = newRuntime();
      const { of, maps } = follow(runtime);
      await runtime.cache.sync(runtime.tasks.signal);
      expect([maps.keys(), of.mock.calls.length]).toEqual([['n/a1', 'n/a2'], 400]);
    });
  });

  test('holds a part of each object, until another view needs the whole', async () => {
    const { cache, tasks } = newRuntime();
    const names = cache.partialView(ConfigMap, namesOnly);
    await cache.sync(tasks.signal);
    expect(names.values().map(({ data }) => data)).toEqual([undefined, undefined, undefined]);
    const whole = cache.view(ConfigMap);
    expect(() => whole.get('n/a1')).toThrow('has not been read yet');
    await cache.sync(tasks.signal);
    expect(whole.get('n/a1').data).toEqual({ key: 'value' });
  });

  test('cannot be written back', async () => {
    const runtime = newRuntime();
    const maps = runtime.cache.partialView(ConfigMap, namesOnly);
    const relabel = (map) => put(ConfigMap, map, withMarks(map, { labels: { lost: 'data' } }));
    const reconcile = (key, { commit }) => commit([relabel(maps.get(key))]);
    (await managerOf(runtime)).add({ name: 'test', keys: () => ['n/a1'], reconcile });
    await expect.poll(() => logged[0]?.err.message).toContain('is cached in part, and cannot be written');
    expect((await objects.get(ConfigMap, named('a1').metadata)).data).toEqual({ key: 'value' });
  });
});

describe('the reconcile loop', () => {
  async function start(reconcile, runtime = newRuntime()) {
    return (await managerOf(runtime)).add({ name: 'test', keys: () => ['key'], reconcile });
  }

  test('retries a failure after ever longer waits, and logs and counts it', async () => {
    const runtime = newRuntime();
    await start(() => (logged.length < 5 ? Promise.reject(new Error('not yet')) : Promise.resolve('done')), runtime);
    await ticking(100, () => runtime.metrics.registry.metrics()).toContain(
      'flotilla_reconciles_total{controller="test",result="done"} 1',
    );
    expect(logged.map(({ level, retryInMs }) => `${level} ${retryInMs}`)).toEqual([
      'debug 50',
      'debug 100',
      'debug 200',
      'warn 400',
      'warn 800',
    ]);
    expect(logged[4]).toMatchObject({ msg: 'reconcile failed', key: 'key', err: { message: 'not yet' } });
  });

  test('does not retry a final error until a watched input changes', async () => {
    const [runtime, reconciled] = [newRuntime(), []];
    const map = await objects.write(create(ConfigMap, named('a')));
    const controller = (await managerOf(runtime)).add({
      name: 'test',
      for: watch(runtime.cache.view(ConfigMap)),
      async reconcile(key) {
        reconciled.push(key);
        throw new FlotillaError('Invalid', 'for good', { final: true });
      },
    });
    await runtime.settle();
    for (let passed = 0; passed < 120_000; passed += LEASE_RENEWAL_MS) {
      environment.clock.advance(LEASE_RENEWAL_MS);
      await runtime.settle();
    }
    expect([reconciled, controller.isBusy]).toEqual([['n/a'], false]);
    expect(await runtime.metrics.registry.metrics()).toContain('final_errors_total{controller="test"} 1');
    await objects.write(put(ConfigMap, map, withMarks(map, { labels: { mended: 'no' } })));
    await expect.poll(() => reconciled).toEqual(['n/a', 'n/a']);
  });

  test('gives a reconcile up at its deadline, tries again, and lets the first write nothing', async () => {
    const [runtime, attempts] = [newRuntime(), []];
    (await managerOf(runtime)).add({
      name: 'test',
      keys: () => ['key'],
      timeoutMs: 1000,
      reconcile: (_, context) => (attempts.push(context) === 1 ? new Promise(() => undefined) : Promise.resolve()),
    });
    await expect.poll(() => attempts.length).toBe(1);
    const [{ deadline, commit, checkLease }] = attempts;
    environment.clock.advance(999);
    expect(deadline.signal.aborted).toBe(false);
    await ticking(50, () => attempts.length).toBe(2);
    expect(deadline.signal.aborted).toBe(true);
    expect(checkLease).toThrow('did not end within 1 s');
    await expect(commit([create(ConfigMap, named('late'))])).rejects.toThrow('did not end within 1 s');
    expect(await runtime.metrics.registry.metrics()).toContain('timeouts_total{controller="test"} 1');
  });

  test('limits a key that triggers itself, and no other', async () => {
    const [runtime, counts] = [newRuntime(), { hot: 0, calm: 0 }];
    const controller = (await managerOf(runtime)).add({
      name: 'test',
      keys: () => ['hot'],
      reconcile: async (key) => void (counts[key]++, key === 'hot' && controller.enqueue(key)),
    });
    await expect.poll(() => runtime.metrics.registry.metrics()).toContain('result="throttled"} 1');
    controller.enqueue('calm');
    await expect.poll(() => counts).toEqual({ hot: RECONCILES_PER_KEY_PER_SECOND, calm: 1 });
    environment.clock.advance(1000);
    await expect.poll(() => counts).toEqual({ hot: 2 * RECONCILES_PER_KEY_PER_SECOND, calm: 1 });
  });

  test('comes back at the time asked for', async () => {
    const times = [];
    const { clock } = environment;
    await start(async () => (times.push(clock.now()) === 1 ? { againAt: clock.now() + 1500 } : 'done'));
    await expect.poll(() => times.length).toBe(1);
    clock.advance(1499);
    await store.revision();
    clock.advance(1);
    await expect.poll(() => times.map((time) => time - times[0])).toEqual([0, 1500]);
  });

  test('comes back at the time asked for, though the clock is set forward meanwhile', async () => {
    const { clock } = environment;
    const [againAt, setAt] = [clock.now() + 3_600_000, clock.monotonic()];
    const times = [];
    await start(async () => (times.push(clock.now()) === 1 ? { againAt } : 'done'));
    await expect.poll(() => times.length).toBe(1);
    clock.jump(3_600_000);
    clock.advance(LEASE_RENEWAL_MS);
    await expect.poll(() => times.length).toBe(2);
    expect(clock.monotonic() - setAt).toBe(LEASE_RENEWAL_MS);
  });

  test('goes round again at once, and quietly, after losing a race', async () => {
    const runtime = newRuntime();
    const maps = runtime.cache.view(ConfigMap);
    const first = await objects.write(create(ConfigMap, named('a')));
    await start(async (_, { commit }) => {
      const read = maps.get('n/a');
      if (!read.metadata.labels) {
        await objects.write(put(ConfigMap, read, withMarks(read, { labels: { theirs: '1' } })));
      }
      await commit([put(ConfigMap, read, withMarks(read, { labels: { ours: '1' } }))]);
      return 'done';
    }, runtime);
    await expect
      .poll(async () => (await objects.get(ConfigMap, first.metadata)).metadata.labels)
      .toEqual({ theirs: '1', ours: '1' });
    expect(logged).toEqual([]);
  });

  test('keeps its lease through a sweep that takes longer, and waits for nothing', async () => {
    const holdLeases = store.holdLeases.bind(store);
    store.holdLeases = (...request) => nextTurn().then(() => holdLeases(...request));
    const runtime = newRuntime();
    const [keys, reconciled] = [Array.from({ length: 100 }, (_, index) => `key${index}`), []];
    async function reconcile(key) {
      environment.clock.advance(LEASE_TTL_MS / 20);
      reconciled.push(key);
      return 'done';
    }
    (await managerOf(runtime)).add({ name: 'test', keys: () => keys, reconcile });
    await expect.poll(() => reconciled).toEqual(keys);
  });

  test('an edit does not wait until a long sweep has been queued', async () => {
    const manager = await managerOf(newRuntime());
    let queued = 0;
    function* keys() {
      while (queued < 20_000) yield `key${++queued}`;
    }
    const queuedAtEdit = await new Promise((resolve) => {
      const reconcile = async (key) => void (key === 'edit' && resolve(queued));
      manager.add({ name: 'test', keys, reconcile }).enqueue('edit');
    });
    expect(queuedAtEdit).toBeLessThan(1000);
  });

  test('lets the event loop turn while it queues a long sweep', async () => {
    const runtime = newRuntime();
    const manager = await managerOf(runtime);
    const [keys, queued] = [Array.from({ length: 20_000 }, (_, index) => `key${index}`), new Set()];
    function groupOf(key) {
      queued.add(key);
      return '';
    }
    manager.add({ name: 'test', keys: () => keys, groupOf, reconcile: async () => 'done' });
    const counts = [];
    for (; queued.size < keys.length; await nextTurn()) counts.push(queued.size);
    expect(counts.filter((count) => count > 0).length).toBeGreaterThan(2);
  });

  test.each([
    ['no one', [], ['changed']],
    ['another', ['test/partition/0'], ['changed', 'key']],
  ])('catches up on a lease that ran out, and that %s had meanwhile', async (_, taken, expected) => {
    const [runtime, reconciled] = [newRuntime(), []];
    const controller = await start(async (key) => (reconciled.push(key), 'done'), runtime);
    await expect.poll(() => reconciled).toEqual(['key']);
    const { holdLeases } = store;
    store.holdLeases = () => Promise.reject(new Error('no answer'));
    environment.clock.advance(LEASE_TTL_MS);
    await holdLeases.call(store, { id: 'other', note: '{}' }, taken, 1);
    controller.enqueue('changed');
    await nextTurn();
    expect(reconciled.splice(0)).toEqual(['key']);

    store.holdLeases = holdLeases;
    await ticking(LEASE_RENEWAL_MS, () => controller.isBusy).toBe(false);
    expect(reconciled).toEqual(expected);
  });

  test('cannot write after being paused past its lease', async () => {
    let resume;
    await start(async (_, { commit }) => {
      await new Promise((resolve) => (resume ??= resolve));
      await commit([create(ConfigMap, named('stale'))]);
      return 'done';
    });
    await expect.poll(() => resume).toBeDefined();
    environment.clock.advance(LEASE_TTL_MS);
    await store.holdLeases({ id: 'successor', note: '{}' }, ['test/partition/0'], LEASE_TTL_MS);
    resume();
    await expect.poll(() => logged[0]?.err.code).toBe('Fenced');
    expect(await objects.get(ConfigMap, named('stale').metadata)).toBeUndefined();
  });
});

describe('sharding', () => {
  const keys = Array.from({ length: 40 }, (_, index) => `key${index}`);
  const heldBy = (sharding) => keys.filter((key) => sharding.fenceFor(key));

  test('a replica keeps what it has, up to its share, and takes only what is free', () => {
    const live = Object.entries({ a: 'other', b: 'me', d: 'me' }).map(([name, id]) => ({ name, holder: { id } }));
    expect([1, 2, 4].map((replicas) => fairShare(['a', 'b', 'c', 'd'], live, 'me', replicas))).toEqual([
      ['b', 'd', 'c'],
      ['b', 'd'],
      ['b'],
    ]);
  });

  test.each([2, 3, 5, 6, 7, 9, 16, 17])(
    '%i replicas that join one by one end with shares that differ by one at most',
    (count) => {
      const partitions = Array.from({ length: 16 }, (_, index) => `p${index}`);
      const shares = new Map();
      const live = () => [...shares].flatMap(([id, names]) => names.map((name) => ({ name, holder: { id } })));
      for (let joined = 1; joined <= count; joined++) {
        shares.set(`replica${(joined * 7) % 19}`, []);
        for (const id of [...shares.keys(), ...shares.keys()]) {
          shares.set(id, fairShare(partitions, live(), id, joined));
        }
      }
      const sizes = [...shares.values()].map(({ length }) => length);
      expect([live().length, Math.min(...sizes), Math.max(...sizes)]).toEqual([
        16,
        Math.floor(16 / count),
        Math.ceil(16 / count),
      ]);
    },
  );

  test('a leader stays, whoever joins', () => {
    const live = [{ name: 'only', holder: { id: 'm' } }];
    expect(['a', 'm', 'z'].map((id) => fairShare(['only'], live, id, 3))).toEqual([[], ['only'], []]);
  });

  test('a replica whose renewal is late may not write, but has given nothing up until it hears so', async () => {
    const sharding = await shardingOf(newRuntime(), 1);
    const { holdLeases } = store;
    store.holdLeases = () => Promise.reject(new Error('no answer'));
    environment.clock.advance(LEASE_TTL_MS);
    expect([sharding.fenceFor('key'), sharding.hasGivenUp('key')]).toEqual([undefined, false]);
    store.holdLeases = holdLeases;
    await store.holdLeases({ id: 'successor', note: '{}' }, ['test/partition/0'], 1000 * LEASE_TTL_MS);
    await ticking(LEASE_RENEWAL_MS, () => sharding.hasGivenUp('key')).toBe(true);
  });

  test.each([
    ['its clock is set back', (clock) => (clock.jump(-3_600_000), clock.advance(LEASE_TTL_MS))],
    ['its machine was suspended, which only the wall clock shows', (clock) => clock.jump(LEASE_TTL_MS)],
  ])('a lease that is not renewed runs out when %s', async (_, pass) => {
    const sharding = await shardingOf(newRuntime(), 1);
    vi.spyOn(store, 'revision').mockRejectedValue(new Error('no answer'));
    expect(sharding.fenceFor('key')).toBeDefined();
    pass(environment.clock);
    expect(sharding.fenceFor('key')).toBeUndefined();
  });

  test('replicas share the keys, and take over those of one that stops', async () => {
    const leaver = newRuntime();
    const [first, second] = [await shardingOf(leaver, 8), await shardingOf(newRuntime(), 8)];
    expect([heldBy(first), heldBy(second)]).toEqual([keys, []]);
    await ticking(LEASE_RENEWAL_MS, () => heldBy(second).length).toBeGreaterThan(0);
    expect(heldBy(first)).toEqual(keys.filter((key) => !second.fenceFor(key)));
    await leaver.stop();
    await expect.poll(() => heldBy(second)).toEqual(keys);
  });

  test.each([
    [1, 2],
    [16, 2],
    [16, 3],
    [16, 5],
  ])('%i partitions of a replica that stops go to %i others while the clock stands still', async (count, others) => {
    const leaver = newRuntime();
    await shardingOf(leaver, count);
    const stayers = await Promise.all(Array.from({ length: others }, () => shardingOf(newRuntime(), count)));
    await leaver.stop();
    await expect.poll(() => stayers.flatMap(heldBy).sort()).toEqual(keys.toSorted());
  });

  test('a request that lingers holds the handover up for no more than the grace', async () => {
    const leaver = newRuntime();
    const [first, second] = [await shardingOf(leaver, 1), await shardingOf(newRuntime(), 1)];
    let answer;
    leaver.tasks.closeOnStop(() => new Promise((resolve) => (answer = resolve)));
    const stopped = leaver.stop();
    environment.clock.advance(HANDOVER_GRACE_MS - 1);
    await nextTurn();
    expect([heldBy(first), heldBy(second)]).toEqual([keys, []]);
    environment.clock.advance(1);
    await expect.poll(() => [heldBy(first), heldBy(second)]).toEqual([[], keys]);
    answer();
    await stopped;
  });
});
