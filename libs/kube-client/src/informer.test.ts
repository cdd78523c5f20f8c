import { setImmediate as nextTurn } from 'node:timers/promises';
import { FlotillaError, pause } from '@flotilla/base';
import { ManualClock } from '@flotilla/base/testing';
import { expect, onTestFinished, test } from 'vitest';
import { Informer } from './informer.ts';

/** An informer on a server with one object. `server.watch` says how its watches behave from now on. */
function follow(spec, items = [{ metadata: { name: 'a' } }]) {
  const [clock, abort] = [new ManualClock(), new AbortController()];
  onTestFinished(() => abort.abort());
  const server = { watch: 'ends on time', canList: true, lists: 0, items };
  const client = {
    async request() {
      server.lists++;
      if (!server.canList) throw new FlotillaError('Forbidden', 'maps is forbidden');
      return { kind: 'MapList', metadata: { resourceVersion: '1' }, items: server.items };
    },
    // eslint-disable-next-line require-yield -- nothing changes while it is watched
    async *stream(url, silenceMs, signal) {
      const timeoutMs = Number(/timeoutSeconds=(\d+)/.exec(url)[1]) * 1000;
      if (server.watch === 'ends at once') return;
      await pause(clock, timeoutMs, signal);
      if (server.watch === 'ends on time') return;
      await pause(clock, silenceMs - timeoutMs, signal);
      throw new FlotillaError('ServiceUnavailable', 'no data came');
    },
  };
  const changes = [];
  const informer = new Informer(client, clock, {
    path: '/maps',
    reduce: (object) => object,
    onStalenessChange: () => changes.push(informer.staleness?.cause),
    ...spec?.(clock),
  });
  void informer.run(abort.signal);
  async function pass(seconds) {
    for (let tick = 0; tick < seconds * 4; tick++) await nextTurn().then(() => clock.advance(250));
  }
  return { server, informer, changes, pass, startedAt: clock.now(), signal: abort.signal };
}

test('a quiet watch that ends on time is fresh, and needs no list', async () => {
  const { server, changes, pass } = follow();
  await pass(300);
  expect([server.lists, changes]).toEqual([1, []]);
});

test('what a silent watch has missed is found within 35 s, with nothing stale meanwhile', async () => {
  const { server, informer, changes, pass } = follow();
  await pass(1);
  Object.assign(server, { watch: 'is silent', items: [] });
  await pass(34);
  expect([informer.has('a'), changes]).toEqual([false, []]);
});

test.each(['is silent', 'ends at once'])(
  'with a watch that %s and no list, it is stale within 45 s, until it lists',
  async (watch) => {
    const { server, informer, changes, pass, startedAt } = follow();
    Object.assign(server, { watch, canList: false });
    await pass(45);
    expect([changes, informer.has('a')]).toEqual([['maps is forbidden'], false]);
    expect(informer.staleness.since).toBeLessThan(startedAt + 1000);

    Object.assign(server, { watch: 'ends on time', canList: true });
    await pass(11);
    expect([changes.length, informer.staleness, informer.has('a')]).toEqual([2, undefined, true]);
  },
);

const named = (count) => Array.from({ length: count }, (_, index) => ({ metadata: { name: `${index}` } }));

test('a list neither keeps nor reports an object that is reduced to nothing', async () => {
  const reported = [];
  const reduce = ({ metadata: { name } }) => (name === '1' ? name : undefined);
  const { informer, signal } = follow(() => ({ reduce, onChange: (_, after) => reported.push(after) }), named(3));
  expect([[...(await informer.read(signal)).keys()], reported]).toEqual([['1'], ['1']]);
});

test('slow first lists share the event loop, with one slice between them in each turn', async () => {
  let steps = 0;
  const slow = (clock) => {
    const step = () => (clock.advance(10), ++steps);
    return { reduce: step, onChange: step };
  };
  const informers = [1, 2, 3, 4].map(() => follow(slow, named(10)).informer);
  const stepsInTurns = [];
  while (!informers.every(({ isListed }) => isListed)) {
    const before = steps;
    await nextTurn();
    stepsInTurns.push(steps - before);
  }
  // Each list's first slice is not queued, nor is the first of handing it over.
  expect([steps, stepsInTurns[0] <= 5, Math.max(...stepsInTurns.slice(1))]).toEqual([80, true, 2]);
});
