// What a process that runs one service keeps in memory.
import { keysOf } from '@flotilla/controller';
import { SYSTEM_NAMESPACES } from '@flotilla/kinds/template';
import { clusterOf, Work } from '@flotilla/kinds/work';
import { ensureNamespaces } from '@flotilla/kube-server';
import { builtIn } from '@flotilla/kube/built-in';
import { expect, test } from 'vitest';
import * as make from '../support/objects.ts';
import { Process } from './process.ts';
import { CLUSTERS, emptyWorld, joiningOf } from './world.ts';

const password = {
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { namespace: 'shop', name: 'password' },
  data: { key: 'aHVudGVyMg==' },
};

async function startApart() {
  const world = emptyWorld(1);
  await ensureNamespaces(world.objects, SYSTEM_NAMESPACES);
  const initial = [...CLUSTERS.flatMap(joiningOf), make.namespace('shop'), password, make.policy('all', password)];
  for (const object of initial) await world.apply(object);
  const layout = {
    rest: ['api', 'interpreter', 'detector', 'binding'],
    scheduler: ['scheduler'],
    left: ['executor'],
    right: ['executor'],
  };
  world.processes = Object.entries(layout).map(([name, services]) => new Process(world, name, services));
  for (const process of world.processes) process.start();
  await world.time.pass(20_000);
  expect(world.members.map((member) => member.list('secrets').length)).toEqual([1, 1, 1]);
  return { world, ...Object.fromEntries(world.processes.map((process) => [process.name, process])) };
}

/** A view that needs nothing shows what the others have made the cache hold. */
const cachedIn = ({ runtime }, kind) => runtime.cache.partialView(kind, { keys: () => false }).values();
const clustersCachedIn = (process) => [...new Set(cachedIn(process, Work).map(clusterOf))].sort();

test('the scheduler holds no Secret, and no manifest with one', async () => {
  const { scheduler } = await startApart();
  expect(cachedIn(scheduler, builtIn.Secret)).toEqual([]);
  const works = JSON.stringify(cachedIn(scheduler, Work));
  expect([works.includes('"kind":"Secret"'), works.includes(password.data.key)]).toEqual([true, false]);
});

test("an executor holds no Secret but the clusters' credentials, and follows a cluster to a new one", async () => {
  const { world, left } = await startApart();
  const secrets = () => keysOf(cachedIn(left, builtIn.Secret)).sort();
  expect(secrets()).toEqual(['karmada-cluster/a', 'karmada-cluster/b', 'karmada-cluster/c']);

  const [secret, cluster] = joiningOf('a');
  const secretRef = { namespace: 'shop', name: 'renewed' };
  await world.apply({ ...secret, metadata: secretRef });
  await world.apply({ ...cluster, spec: { ...cluster.spec, secretRef } });
  await world.time.pass(1000);
  expect(secrets()).toEqual(['karmada-cluster/b', 'karmada-cluster/c', 'shop/renewed']);
  expect(make.conditionIn(world.get(cluster), 'Responding').status).toBe('True');
});

test("an executor holds only its own clusters' Works, and the others' once it takes them over", async () => {
  const { world, left, right } = await startApart();
  const shares = [left, right].map(clustersCachedIn);
  expect([shares.flat().sort(), shares.map(({ length }) => length > 0)]).toEqual([CLUSTERS, [true, true]]);

  right.kill(Infinity);
  await world.time.pass(20_000);
  expect([clustersCachedIn(left), world.violations]).toEqual([CLUSTERS, []]);
});
