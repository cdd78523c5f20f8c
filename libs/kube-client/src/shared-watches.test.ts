import { setImmediate as nextTurn } from 'node:timers/promises';
import { FlotillaError, Notifier, Scope, withTimeout } from '@flotilla/base';
import { ManualClock } from '@flotilla/base/testing';
import { matchesFields, matchesLabels, parseFieldSelector, parseLabelSelector } from '@flotilla/kube';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { Informer } from './informer.ts';
import { SharedWatches } from './shared-watches.ts';

const OURS = { labelSelector: 'ours=true', fieldSelector: 'status.phase!=Done' };

const isSelected = ({ labelSelector = '', fieldSelector = '' }, object) =>
  object !== undefined &&
  matchesLabels(parseLabelSelector(labelSelector), object.metadata.labels) &&
  matchesFields(parseFieldSelector(fieldSelector), object);

/** One collection on a server, with its history. Its versions start where the next has more digits. */
function serve() {
  const [clock, scope, changed, shared] = [new ManualClock(), new Scope(), new Notifier(), new SharedWatches()];
  onTestFinished(scope.end);
  const [items, history] = [new Map(), []];
  const server = { watches: 0, version: 97, isLagging: false, refusesWholeLists: false, failures: 0 };
  const queryOf = (url) => Object.fromEntries(new URLSearchParams(url.split('?')[1]));
  const selected = (selectors) => [...items.values()].filter((one) => isSelected(selectors, one));

  async function request(_method, url) {
    await nextTurn();
    const query = queryOf(url);
    if (server.refusesWholeLists && !query.labelSelector) throw new FlotillaError('InternalError', 'too large');
    return { kind: 'PodList', metadata: { resourceVersion: String(server.version) }, items: selected(query) };
  }

  async function* stream(url, _silenceMs, signal) {
    const [query, { failures }] = [queryOf(url), server];
    const endsAt = clock.now() + query.timeoutSeconds * 1000;
    let reached = Number(query.resourceVersion);
    const hasNews = () => server.failures > failures || (reached < server.version && !server.isLagging);
    server.watches++;
    try {
      while (clock.now() < endsAt) {
        await withTimeout(clock, endsAt - clock.now(), signal, (wait) => changed.until(hasNews, wait)).catch(() => {});
        if (signal.aborted || server.failures > failures) throw new FlotillaError('ServiceUnavailable', 'cut off');
        if (!hasNews()) continue;
        const { before, after, object } = history[++reached];
        if (isSelected(query, after)) yield { type: 'MODIFIED', object };
        else if (isSelected(query, before)) yield { type: 'DELETED', object };
      }
    } finally {
      server.watches--;
    }
  }

  function write(name, state) {
    const metadata = { name, labels: { ours: String(state?.ours) }, resourceVersion: String(++server.version) };
    const object = { metadata, status: { phase: state?.phase } };
    history[server.version] = { before: items.get(name), after: state && object, object };
    if (state) items.set(name, object);
    else items.delete(name);
    changed.notify();
  }

  function follow(selectors, cluster = 'a') {
    const [own, seen] = [new Scope(scope.signal), []];
    const spec = {
      path: '/pods',
      selectors,
      reduce: ({ metadata }) => Number(metadata.resourceVersion),
      onChange: (before, after) => seen.push([before, after]),
    };
    const informer = new Informer({ request, stream }, clock, spec, shared.on(cluster));
    void informer.run(own.signal);
    const versions = async () => [...(await informer.read(scope.signal)).values()].sort((a, b) => a - b);
    const expected = () =>
      selected(selectors ?? {})
        .map(({ metadata }) => Number(metadata.resourceVersion))
        .sort((a, b) => a - b);
    return { informer, seen, versions, expected, stop: own.end };
  }

  async function pass(seconds) {
    for (let tick = 0; tick < seconds; tick++) await nextTurn().then(() => clock.advance(1000));
    await nextTurn();
  }
  const set = (settings) => {
    Object.assign(server, settings);
    changed.notify();
  };
  return { server, write, follow, pass, set };
}

test('informers come to share the watch of one that has no selectors, and stay fresh while it is quiet', async () => {
  const { server, write, follow, pass } = serve();
  const [ours, all, alsoAll, elsewhere] = [follow(OURS), follow(), follow(), follow(OURS, 'b')];
  await pass(30);
  expect(server.watches).toBe(2);
  elsewhere.stop();

  await pass(100);
  expect(ours.informer.staleness).toBeUndefined();
  write('kept', { ours: true });
  write('theirs', { ours: false });
  write('finished', { ours: true });
  write('finished', { ours: true, phase: 'Done' });
  await pass(1);
  expect(ours.seen).toEqual([
    [undefined, 98],
    [undefined, 100],
    [100, undefined],
  ]);
  expect([await all.versions(), await alsoAll.versions()]).toEqual([all.expected(), all.expected()]);
  expect([ours.informer.has('kept'), server.watches]).toEqual([true, 1]);
});

test('a watch that is behind a new list does not take it back in time', async () => {
  const { write, follow, pass, set } = serve();
  follow();
  await pass(2);
  set({ isLagging: true });
  for (const state of [{ ours: true }, undefined, { ours: true }]) write('pod', state);
  const ours = follow(OURS);
  await pass(2);
  set({ isLagging: false });
  await pass(2);
  expect(ours.seen).toEqual([[undefined, 100]]);
});

test('an informer goes on by itself if the whole collection can no longer be listed', async () => {
  const { write, follow, pass, set } = serve();
  const [all, ours] = [follow(), follow(OURS)];
  await pass(30);
  set({ refusesWholeLists: true, failures: 1 });
  await pass(60);
  write('pod', { ours: true });
  await pass(1);
  expect([all.informer.staleness.cause, ours.informer.has('pod')]).toEqual(['too large', true]);
});

const state = fc.record({ ours: fc.boolean(), phase: fc.constantFrom('Running', 'Done') });
const step = fc.oneof(
  { weight: 4, arbitrary: fc.record({ name: fc.constantFrom('x', 'y'), state: fc.option(state, { nil: undefined }) }) },
  { weight: 2, arbitrary: fc.record({ seconds: fc.constantFrom(0, 1, 26) }) },
  { weight: 2, arbitrary: fc.record({ toggle: fc.nat(2) }) },
  fc.record({ settings: fc.oneof(fc.record({ isLagging: fc.boolean() }), fc.record({ failures: fc.nat(9) })) }),
);

test('whoever starts, stops or fails, each ends with what it selects, and never goes back', async () => {
  const property = fc.asyncProperty(fc.array(step, { minLength: 30, maxLength: 60 }), async (steps) => {
    const { write, follow, pass, set } = serve();
    const selectors = [undefined, undefined, OURS];
    const running = new Map(selectors.map((one, index) => [index, follow(one)]));
    for (const { name, state, seconds, toggle, settings } of steps) {
      if (name) write(name, state);
      else if (settings) set(settings);
      else if (toggle === undefined) await pass(seconds);
      else {
        running.get(toggle)?.stop();
        if (!running.delete(toggle)) running.set(toggle, follow(selectors[toggle]));
      }
    }
    set({ isLagging: false });
    await pass(15);
    for (const { versions, expected, seen, stop } of running.values()) {
      expect(await versions()).toEqual(expected());
      expect(seen.filter(([before, after]) => after < before)).toEqual([]);
      stop();
    }
  });
  await fc.assert(property, { seed: 23, numRuns: 100 });
});
