import { manualEnvironment } from '@flotilla/base/testing';
import { Cluster } from '@flotilla/kinds/cluster';
import { TimelinePage } from '@flotilla/kinds/timeline';
import { builtIn } from '@flotilla/kube/built-in';
import { typeOf } from '@flotilla/kube/kind';
import { MemoryStore } from '@flotilla/store';
import { expect, onTestFinished, test } from 'vitest';
import { createLogger } from '../log.ts';
import { Runtime } from '../runtime.ts';
import { recordTimelines } from './recorder.ts';

function setUp() {
  const environment = manualEnvironment();
  const store = new MemoryStore(environment.clock);
  const runtime = new Runtime(store, environment, createLogger('silent'));
  onTestFinished(() => runtime.stop());
  recordTimelines(runtime);
  const created = (kind, metadata) =>
    runtime.objects.onCommitted([{ kind, revision: 1, after: { ...typeOf(kind), metadata, spec: {} } }], {
      user: 'ann',
    });
  const pages = () => (environment.clock.advance(2000), runtime.objects.list(TimelinePage));
  return { runtime, store, created, pages };
}

test("a flood is cut short, and does not crowd out a cluster's entry", async () => {
  const { created, pages } = setUp();
  for (let index = 0; index < 20_000; index++) created(builtIn.ConfigMap, { namespace: `n${index >> 11}`, name: 'a' });
  created(Cluster, { name: 'east' });
  await expect.poll(pages).toContainEqual(expect.objectContaining({ scope: '/clusters' }));
  const sizes = (await pages()).map(({ entries }) => JSON.stringify(entries).length);
  expect(Math.max(...sizes)).toBeLessThan(260 << 10);
  expect(sizes.reduce((sum, one) => sum + one)).toBeLessThan(1.01 * (1 << 20));
});

test.each(['refused', 'stored with its answer lost'])('a page that is %s ends up stored once', async (fault) => {
  const { runtime, store, created, pages } = setUp();
  const commit = store.commit.bind(store);
  let attempts = 0;
  store.commit = async (steps) => {
    if (++attempts > 1) return commit(steps);
    if (fault !== 'refused') await commit(steps);
    throw new Error('the store has gone');
  };
  created(Cluster, { name: 'east' });
  await expect.poll(() => pages().then(() => attempts)).toBe(2);
  await runtime.stop();
  expect([attempts, await pages()]).toMatchObject([2, [{ entries: [{ user: 'ann' }] }]]);
});

test('what is waiting is stored at a stop', async () => {
  const { runtime, created } = setUp();
  created(Cluster, { name: 'east' });
  await runtime.stop();
  expect(await runtime.objects.list(TimelinePage)).toHaveLength(1);
});
