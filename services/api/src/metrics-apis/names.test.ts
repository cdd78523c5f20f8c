import { manualEnvironment } from '@flotilla/base/testing';
import { Cluster } from '@flotilla/kinds/cluster';
import { typeOf } from '@flotilla/kube/kind';
import { createLogger } from '@flotilla/runtime';
import { Runtime } from '@flotilla/runtime/process';
import { create, MemoryStore } from '@flotilla/store';
import { expect, onTestFinished, test } from 'vitest';
import { followMetricNames } from './names.ts';

const cluster = (name, groupVersion) => ({
  ...typeOf(Cluster),
  metadata: { name },
  spec: { syncMode: 'Pull' },
  status: { conditions: [{ type: 'Ready', status: 'True' }], apiEnablements: [{ groupVersion, resources: [] }] },
});

test("each name is listed once, and a member's outlast its failure for a while", async () => {
  const environment = manualEnvironment();
  const runtime = new Runtime(new MemoryStore(environment.clock), environment, createLogger('silent'));
  onTestFinished(() => runtime.stop());
  const [listed, asked] = [{ a: ['pods/x', 'pods/a', '/', 'a/b/c'], b: ['pods/x', 'pods/b'] }, new Set()];
  const clientOf = (name) => ({
    async request(_method, path) {
      asked.add(`${name} ${path}`);
      return { resources: (await listed[name]).map((one) => ({ name: one, namespaced: true })) };
    },
  });
  const names = followMetricNames(runtime, clientOf, ['m/v2', 'm/v1']);
  const known = (stepMs) =>
    expect.poll(() => {
      environment.clock.advance(stepMs);
      return names.known().map(({ name }) => name);
    });
  const clusters = [cluster('a', 'm/v2'), cluster('b', 'm/v1'), cluster('c', 'apps/v1')];
  await runtime.objects.commit(clusters.map((one) => create(Cluster, one)));
  await known(1000).toEqual(['pods/a', 'pods/b', 'pods/x']);
  expect([...asked]).toEqual(['a /apis/m/v2', 'b /apis/m/v1']);

  Object.assign(listed, { a: ['pods/new', 'pods/a', 'pods/x'], b: new Promise(() => undefined) });
  await known(10_000).toEqual(['pods/a', 'pods/b', 'pods/new', 'pods/x']);
  await known(200_000).toEqual(['pods/a', 'pods/new', 'pods/x']);
});
