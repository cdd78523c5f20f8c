import { manualEnvironment } from '@flotilla/base/testing';
import { ResourceBinding } from '@flotilla/kinds/binding';
import { Cluster } from '@flotilla/kinds/cluster';
import { DEFAULT_EXCLUSIONS } from '@flotilla/kinds/template';
import { builtIn } from '@flotilla/kube/built-in';
import { collectionOf, typeOf } from '@flotilla/kube/kind';
import { createLogger } from '@flotilla/runtime';
import { Runtime } from '@flotilla/runtime/process';
import { MemoryStore } from '@flotilla/store';
import { expect, onTestFinished, test } from 'vitest';
import { openQueryContexts } from '../admin/open-contexts.ts';
import { openAssessor } from './assessor.ts';

function setUp() {
  const environment = manualEnvironment();
  const store = new MemoryStore(environment.clock);
  const runtime = new Runtime(store, environment, createLogger('silent'));
  onTestFinished(() => runtime.stop());
  const { fleet } = openQueryContexts(runtime, undefined, undefined, undefined, { exclusions: DEFAULT_EXCLUSIONS });

  /** With no content it deletes. */
  async function write(kind, name, content) {
    const metadata = { namespace: kind.namespaced ? 'shop' : undefined, name };
    const [collection, key] = [collectionOf(kind), kind.namespaced ? `shop/${name}` : name];
    const value = content && { ...typeOf(kind), metadata, ...content };
    const expected = (await store.get(collection, key))?.revision ?? 0;
    await store.commit([{ action: value ? 'put' : 'delete', collection, key, value, expected }]);
  }
  async function rows() {
    await runtime.cache.sync(runtime.tasks.signal);
    const all = await (await openAssessor(fleet)).rows();
    return Object.fromEntries(all.map((row) => [row.binding?.metadata.name ?? row.searchText, row]));
  }
  const bind = (name, workload, cluster) =>
    write(ResourceBinding, name, {
      spec: {
        resource: { ...typeOf(builtIn.Deployment), namespace: 'shop', name: workload },
        clusters: [{ name: cluster }],
      },
    });
  return { write, rows, bind };
}

test('there is a row for each binding, and for each template that runs pods and has none', async () => {
  const { write, rows, bind } = setUp();
  const names = async () => Object.keys(await rows()).sort();
  await write(builtIn.Deployment, 'web', { spec: {} });
  await write(builtIn.ConfigMap, 'settings', {});
  expect(await names()).toEqual(['deployment/shop/web']);
  await write(builtIn.Deployment, 'db', { spec: {} });
  await bind('first', 'web', 'east');
  await bind('second', 'web', 'west');
  expect(await names()).toEqual(['deployment/shop/db', 'first', 'second']);
  await bind('first', 'db', 'east');
  await write(ResourceBinding, 'second');
  expect(await names()).toEqual(['deployment/shop/web', 'first']);
  await write(builtIn.Deployment, 'web');
  await write(builtIn.Deployment, 'db');
  expect(await names()).toEqual(['first']);
});

test('a row is made again when its workload changes or a cluster joins, and not for another workload', async () => {
  const { write, rows, bind } = setUp();
  for (const name of ['web', 'db']) await bind(name, name, 'east');
  const first = await rows();
  await write(builtIn.Deployment, 'db', { spec: {} });
  const second = await rows();
  expect([second.web === first.web, second.db === first.db]).toEqual([true, false]);
  await write(Cluster, 'east', { spec: { syncMode: 'Push' } });
  expect((await rows()).web).not.toBe(first.web);
});
