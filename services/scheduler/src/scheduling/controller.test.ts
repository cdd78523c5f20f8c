// The scheduler on the memory store, with a clock that moves only when told to.
import { manualEnvironment } from '@flotilla/base/testing';
import { ResourceBinding, IN_FLIGHT_TIMEOUT_MS } from '@flotilla/kinds/binding';
import { Cluster } from '@flotilla/kinds/cluster';
import { Work } from '@flotilla/kinds/work';
import { conditionOf, withMarks } from '@flotilla/kube';
import { builtIn, newNamespace } from '@flotilla/kube/built-in';
import { admit } from '@flotilla/kube/kind';
import { InProcessRpc, Schedule } from '@flotilla/rpc';
import { createLogger } from '@flotilla/runtime';
import { Runtime } from '@flotilla/runtime/process';
import { create, MemoryStore, Objects, put, remove } from '@flotilla/store';
import { beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { startScheduler } from '../index.ts';

let environment, objects, rpc;
beforeEach(async () => {
  environment = manualEnvironment();
  objects = new Objects(new MemoryStore(environment.clock), environment);
  rpc = new InProcessRpc();
  await objects.write(create(builtIn.Namespace, newNamespace('shop')));
});

async function start() {
  const runtime = new Runtime(objects.store, environment, createLogger('silent'));
  onTestFinished(() => runtime.stop());
  await startScheduler(runtime, rpc.host('scheduler'), rpc);
  return runtime;
}

const add = (kind, fields) => objects.write(create(kind, admit(kind, fields).object));
const named = (name) => ({ namespace: 'shop', name });
async function edit(kind, name, change) {
  const stored = await objects.get(kind, name);
  await objects.write(put(kind, stored, change(stored)));
}

const apiEnablements = [{ groupVersion: 'v1', resources: [{ name: 'configmaps', kind: 'ConfigMap' }] }];
const statusWith = (pods) => ({ apiEnablements, resourceSummary: { allocatable: { pods } } });
const addCluster = (name, pods) =>
  add(Cluster, { metadata: { name }, spec: { syncMode: 'Push' }, status: statusWith(pods) });
const aggregated = { replicaScheduling: { replicaDivisionPreference: 'Aggregated' } };
const bindingFor = (name, spec) => ({
  metadata: named(name),
  spec: { resource: { apiVersion: 'v1', kind: 'ConfigMap', name }, replicas: 2, placement: aggregated, ...spec },
});
async function addWorkload(name, spec) {
  await add(builtIn.ConfigMap, { metadata: named(name) });
  await add(ResourceBinding, bindingFor(name, spec));
}

const homeOf = (binding) =>
  binding.spec.clusters?.map(({ name }) => name).join() ?? conditionOf(binding, 'Scheduled')?.reason;
const homesNow = async () =>
  Object.fromEntries((await objects.list(ResourceBinding)).map((one) => [one.metadata.name, homeOf(one)]));
const homes = () => expect.poll(homesNow);
const schedule = (request) => rpc.call('scheduler', Schedule, request, { signal: new AbortController().signal });

describe('room that has been promised', () => {
  test('is not promised again, to RPCs that arrive together or after a restart', async () => {
    await Promise.all([
      addCluster('x', 2),
      addCluster('y', 2),
      ...[...'abc'].map((name) => add(builtIn.ConfigMap, { metadata: named(name) })),
    ]);
    const first = await start();
    await Promise.all([...'ab'].map((name) => schedule({ binding: bindingFor(name) })));
    await first.stop();
    await start();
    expect(await schedule({ binding: bindingFor('c') })).toMatchObject({ reason: 'Unschedulable' });
    expect(await homesNow()).toEqual({ a: 'x', b: 'y', c: 'Unschedulable' });
  });

  test('is none for a binding with no template, or on a fleet that the request supplies', async () => {
    const cluster = await addCluster('x', 2);
    await start();
    for (const name of 'ab') expect(await schedule({ binding: bindingFor(name) })).toMatchObject({ reason: 'Success' });
    await add(builtIn.ConfigMap, { metadata: named('a') });
    const reasons = [undefined, [cluster]].map(
      async (clusters) => (await schedule({ binding: bindingFor('c'), dryRun: true, clusters })).reason,
    );
    expect(await Promise.all(reasons)).toEqual(['Unschedulable', 'Success']);
  });

  test.each([
    [
      'the executor has accounted for it',
      async () => {
        const annotations = { 'resourcebinding.karmada.io/namespace': 'shop', 'resourcebinding.karmada.io/name': 'a' };
        await add(Work, {
          metadata: { namespace: 'karmada-es-x', name: 'a', annotations },
          spec: {},
          status: { accountedReplicas: 2 },
        });
      },
    ],
    [
      'its template is deleted',
      async () => objects.write(remove(builtIn.ConfigMap, await objects.get(builtIn.ConfigMap, named('a')))),
    ],
    ['five minutes have passed', () => environment.clock.advance(IN_FLIGHT_TIMEOUT_MS)],
  ])('goes to one that waits once %s', async (_, happen) => {
    await addCluster('x', 2);
    await start();
    for (const name of 'ab') await addWorkload(name);
    await homes().toEqual({ a: 'x', b: 'Unschedulable' });
    await happen();
    await homes().toEqual({ a: 'x', b: 'x' });
  });
});

test('when room appears, the highest priority gets it', async () => {
  await addCluster('x', 0);
  for (const [name, priority] of Object.entries({ a: 0, b: 7, c: 3 })) {
    await addWorkload(name, { schedulePriority: { priority } });
  }
  await start();
  await homes().toEqual({ a: 'Unschedulable', b: 'Unschedulable', c: 'Unschedulable' });
  await edit(Cluster, { name: 'x' }, (cluster) => ({ ...cluster, status: statusWith(2) }));
  await homes().toEqual({ a: 'Unschedulable', b: 'x', c: 'Unschedulable' });
});

test("a suspended binding, and another scheduler's, are left alone", async () => {
  await addCluster('x', 9);
  await addWorkload('suspended', { suspension: { scheduling: true } });
  await addWorkload('theirs', { schedulerName: 'other' });
  await addWorkload('we');
  await start();
  await homes().toEqual({ suspended: undefined, theirs: undefined, we: 'x' });
  await edit(ResourceBinding, named('suspended'), (binding) => ({
    ...binding,
    spec: { ...binding.spec, suspension: undefined },
  }));
  await homes().toEqual({ suspended: 'x', theirs: undefined, we: 'x' });
});

describe('workload affinity', () => {
  test('keeps a group together, though there is more room elsewhere', async () => {
    await Promise.all([addCluster('x', 9), addCluster('y', 8)]);
    for (const name of 'ab') await addWorkload(name, { workloadAffinityGroups: { affinityGroup: 'app=shop' } });
    await addWorkload('c');
    await start();
    await homes().toEqual({ a: 'x', b: 'x', c: 'y' });
  });

  test('moves only one of two anti-affinity peers that already share a cluster', async () => {
    await addCluster('x', 9);
    const sharing = { clusters: [{ name: 'x', replicas: 2 }], workloadAffinityGroups: { antiAffinityGroup: 'app=db' } };
    for (const name of 'ab') await addWorkload(name, sharing);
    await start();
    await homes().toEqual({ a: 'x', b: 'NoClusterFit' });
    expect((await objects.get(ResourceBinding, named('a'))).metadata.generation).toBe(1);
  });

  test('keeps a group apart, names it, and places one that waits when another leaves', async () => {
    await Promise.all([addCluster('x', 99), addCluster('y', 9)]);
    for (const name of 'abc') await addWorkload(name, { workloadAffinityGroups: { antiAffinityGroup: 'app=db' } });
    await start();
    await homes().toEqual({ a: 'x', b: 'y', c: 'NoClusterFit' });
    expect(conditionOf(await objects.get(ResourceBinding, named('c')), 'Scheduled').message).toBe(
      '0/2 clusters are available: 2 cluster(s) held a workload of anti-affinity group app=db.',
    );
    await objects.write(remove(ResourceBinding, await objects.get(ResourceBinding, named('b'))));
    await homes().toMatchObject({ a: 'x', c: 'y' });
  });
});

test('a heartbeat, a change of room and a change that a binding cannot see decide nothing again', async () => {
  await Promise.all([addCluster('x', 9), addCluster('y', 9)]);
  await addWorkload('bystander', { placement: { ...aggregated, clusterAffinity: { clusterNames: ['x'] } } });
  const runtime = await start();
  const counted = async (metric) =>
    (await runtime.metrics[metric].get()).values
      .filter(({ labels }) => !['taint-policies', 'remedies'].includes(labels.controller))
      .reduce((sum, { value }) => sum + value, 0);
  await expect.poll(() => counted('reconciles')).toBe(1);

  const heartbeat = {
    type: 'Ready',
    status: 'True',
    reason: 'Again',
    message: '',
    lastTransitionTime: '2026-01-01T00:00:10Z',
  };
  await edit(Cluster, { name: 'x' }, (cluster) => ({
    ...cluster,
    status: { ...statusWith(50), conditions: [heartbeat] },
  }));
  await edit(Cluster, { name: 'x' }, (cluster) => withMarks(cluster, { labels: { unrelated: 'label' } }));
  await edit(Cluster, { name: 'y' }, (cluster) => ({ ...cluster, spec: { ...cluster.spec, region: 'eu' } }));
  await addCluster('z', 9);
  // Keys are taken in order, so whatever those had started would come before this one's turn.
  await addWorkload('witness');
  await homes().toEqual({ bystander: 'x', witness: 'x' });
  await expect.poll(() => counted('reconciles')).toBeGreaterThanOrEqual(2);
  await runtime.stop();
  expect(await counted('reconciles')).toBe(2);
});

test('a decision is made again if the fleet changes while it is being written', async () => {
  await addCluster('x', 9);
  const { cache, tasks, objects: own } = await start();
  const write = own.write.bind(own);
  own.write = async (...request) => {
    await addCluster('y', 9);
    await cache.sync(tasks.signal);
    return write(...request);
  };
  expect(await schedule({ binding: bindingFor('a', { placement: {} }) })).toMatchObject({
    targetClusters: [{ name: 'x' }],
  });
  await homes().toEqual({ a: 'x,y' });
});
