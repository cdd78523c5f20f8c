// The marker and the syncer with all the other services, where a is a Push cluster and b a Pull cluster.
import { HPA_TARGET, RETAIN_REPLICAS, SYSTEM_NAMESPACES } from '@flotilla/kinds/template';
import { ensureNamespaces } from '@flotilla/kube-server';
import { SERVICES } from '@flotilla/runtime';
import { expect, test } from 'vitest';
import * as make from '../support/objects.ts';
import { federatedHpa, hpa, hpaPolicy, lazyPolicy, scalingOn, web, webPolicy } from './member-autoscaler-scenes.ts';
import { Process } from './process.ts';
import { settles } from './rest.ts';
import { editing, memberNamed, removing, shop, tainting, takingDown } from './steps.ts';
import { CLUSTERS, emptyWorld, joiningOf, putBehindAgents } from './world.ts';

const QUIET_MS = 3000;
const scaling = (replicas) => editing(web, ({ spec }) => (spec.replicas = replicas));
const placing = (policy, placement) => ({ ...policy, spec: { ...policy.spec, placement } });

async function fleetWith(...objects) {
  const world = emptyWorld(1);
  await ensureNamespaces(world.objects, SYSTEM_NAMESPACES);
  for (const object of [...CLUSTERS.flatMap(joiningOf), shop]) await world.apply(object);
  world.processes = [new Process(world, 'all', SERVICES)];
  world.processes[0].start();
  await putBehindAgents(world, 'b');

  /** Gives the replicas of the template and of each copy, once all is at rest. */
  async function after(...steps) {
    for (const step of steps) await (typeof step === 'function' ? step(world) : world.apply(step));
    expect([await settles(world, QUIET_MS), world.violations]).toEqual([true, []]);
    const copies = world.members.flatMap((one) => one.list('deployments').map(({ spec }) => [one.name, spec.replicas]));
    return { template: world.get(web).spec.replicas, ...Object.fromEntries(copies) };
  }
  await after(...objects);
  return { world, after, labels: () => world.get(web).metadata.labels };
}
const autoscaledFleet = (...more) => fleetWith(web, webPolicy, hpa, hpaPolicy, ...more);

test('a template follows its copies, and an edit springs back unless it adds or drops a cluster', async () => {
  const { after } = await autoscaledFleet();
  expect(await after(scaling(10))).toEqual({ template: 6, a: 3, b: 3 });
  expect(await after(scaling(2))).toEqual({ template: 6, a: 3, b: 3 });
  expect(await after(scalingOn('a', 9), scalingOn('b', 4))).toEqual({ template: 13, a: 9, b: 4 });
  expect(await after(scalingOn('a', 1), scalingOn('b', 1))).toEqual({ template: 2, a: 1, b: 1 });
  const { template, ...copies } = await after(scaling(1));
  const [first] = Object.keys(copies);
  expect([template, copies]).toEqual([1, { [first]: 1 }]);
  expect(await after(scaling(2))).toEqual({ template: 2, a: 1, b: 1 });

  // As with a minimum of 2.
  await after(scaling(1));
  expect(await after(scalingOn(first, 2))).toEqual({ template: 3, a: 1, b: 1, [first]: 2 });
  expect(await after(scalingOn('a', 2), scalingOn('b', 2))).toEqual({ template: 4, a: 2, b: 2 });
});

test('a lower sum does not cost a busy copy its small share, until the autoscaler has gone', async () => {
  const staticWeightList = [
    { targetCluster: { clusterNames: ['a'] }, weight: 1 },
    { targetCluster: { clusterNames: ['b'] }, weight: 9 },
  ];
  const uneven = placing(webPolicy, { replicaScheduling: { weightPreference: { staticWeightList } } });
  const { after } = await fleetWith(web, uneven, hpa, hpaPolicy);
  expect(await after(scalingOn('a', 3))).toEqual({ template: 8, a: 3, b: 5 });
  expect(await after(scalingOn('b', 1))).toEqual({ template: 4, a: 3, b: 1 });
  expect(await after(removing(hpa))).toEqual({ template: 4, b: 4 });
});

test('a marked template can be stopped and started, and its copies return to their shares with the autoscaler gone', async () => {
  const { after, labels } = await autoscaledFleet();
  await after(scalingOn('a', 7));
  expect(await after(scaling(0))).toEqual({ template: 0, a: 0, b: 0 });
  expect(await after(scaling(4))).toEqual({ template: 4, a: 2, b: 2 });
  await after(scalingOn('b', 6));
  expect(await after(removing(hpa))).toEqual({ template: 8, a: 4, b: 4 });
  expect(labels()).not.toHaveProperty([RETAIN_REPLICAS]);
});

test('the marker changes no decision, Work or copy, and does not apply a Lazy policy; nor does the syncer', async () => {
  const { world, after, labels } = await fleetWith(lazyPolicy, web);
  await after(placing(lazyPolicy, { ...make.on('c'), ...make.evenly }));
  const delivered = () => [
    world.get(make.bindingOf(web)).spec,
    world.list('Work').filter(({ spec }) => spec.workload.manifests[0].kind === 'Deployment'),
    memberNamed(world, 'a').list('deployments'),
  ];
  const before = delivered();
  await after(hpa, hpaPolicy);
  expect(labels()).toMatchObject({ [RETAIN_REPLICAS]: 'true', [HPA_TARGET]: 'true' });
  expect(delivered()).toEqual(before);
  expect(await after(scalingOn('a', 5))).toEqual({ template: 6, a: 5, b: 3 });
});

test('neither starts a rollout', async () => {
  const stages = [{ name: 'first', ...make.on('a') }, { name: 'rest' }];
  const { world, after } = await fleetWith(make.rolloutPolicy('web', web, ...stages), web, webPolicy);
  await after(hpa, hpaPolicy);
  expect(await after(scalingOn('b', 5))).toEqual({ template: 8, a: 3, b: 5 });
  expect(world.get(make.bindingOf(web)).status.rollout).toMatchObject({ revision: 1, phase: 'Complete' });
});

test('a copy with no autoscaler follows its share, so nothing is synced', async () => {
  const { after } = await fleetWith(web, webPolicy, hpa, placing(hpaPolicy, make.on('a')));
  expect(await after(scalingOn('a', 10))).toEqual({ template: 6, a: 10, b: 3 });
});

test('nothing is synced under a FederatedHPA, while a cluster is down, or during a move', async () => {
  const { world, after } = await autoscaledFleet(federatedHpa);
  expect(await after(scalingOn('b', 5))).toEqual({ template: 6, a: 3, b: 5 });
  await after(takingDown('a', true));
  expect(await after(removing(federatedHpa))).toEqual({ template: 6, a: 3, b: 5 });
  expect(await after(takingDown('a', false))).toEqual({ template: 8, a: 3, b: 5 });

  const failover = { cluster: { purgeMode: 'Gracefully' } };
  await after({ ...webPolicy, spec: { ...webPolicy.spec, failover } });
  await after(editing(web, (draft) => Object.assign(draft, make.withImage(draft, 'app:broken'))));
  await after(tainting('a', 'NoExecute'), scalingOn('b', 9));
  expect(world.get(make.bindingOf(web)).spec.gracefulEvictionTasks).toHaveLength(1);
  expect(world.get(web).spec.replicas).toBe(8);
  expect(await after(() => world.time.pass(30_000))).toEqual({ template: 9, b: 9 });
});

test('a count for which there is no room leaves the shares, and the template still follows', async () => {
  const byRoom = placing(webPolicy, { ...make.on('a', 'b'), ...make.byRoom });
  const labelled = make.withMetadata(web, { labels: { [RETAIN_REPLICAS]: 'true' } });
  const { world, after } = await fleetWith(labelled, byRoom);
  expect(await after(scalingOn('a', 2000))).toEqual({ template: 2003, a: 2000, b: 3 });
  expect(make.conditionIn(world.get(make.bindingOf(web)), 'Scheduled').reason).toBe('Unschedulable');
  expect(await after(scalingOn('a', 0))).toEqual({ template: 3, a: 0, b: 3 });
});

test('a sum that a quota refuses leaves the shares, and the template still follows', async () => {
  const requesting = make.deployment('shop', 'web', 6, { cpu: '1' });
  const { world, after } = await fleetWith(
    make.quota('shop', 'budget', { cpu: '8' }),
    requesting,
    webPolicy,
    hpa,
    hpaPolicy,
  );
  const verdict = () => make.conditionIn(world.get(make.bindingOf(web)), 'Scheduled').reason;
  expect([await after(scalingOn('a', 9)), verdict()]).toEqual([{ template: 12, a: 9, b: 3 }, 'QuotaExceeded']);
  expect([await after(scalingOn('b', 1)), verdict()]).toEqual([{ template: 10, a: 9, b: 1 }, 'QuotaExceeded']);
  expect([await after(scalingOn('a', 6)), verdict()]).toEqual([{ template: 7, a: 6, b: 1 }, 'Success']);
});
