// The search service with two replicas, in virtual time.
import { Mark } from '@flotilla/kinds/work';
import { expect, test } from 'vitest';
import * as make from '../support/objects.ts';
import { placeOf, registry, selecting } from '../support/search.ts';
import { Process } from './process.ts';
import { staysQuiet } from './rest.ts';
import { cachedIn, cacheFaults, WORKLOADS } from './search.ts';
import { emptyWorld, joiningOf } from './world.ts';

const MAPS = selecting('v1', 'ConfigMap');
const mapNamed = (name, namespace = 'shop', data) =>
  make.withMetadata(make.configMap(namespace, name, data), { labels: { [Mark.managed]: 'true' } });
const fill = (member, count, prefix = 'map') =>
  Array.from({ length: count }, (_, index) => member.put('configmaps', mapNamed(`${prefix}-${index}`)));

async function start(replicas = 1) {
  const world = emptyWorld(1);
  const search = Array.from({ length: replicas }, (_, index) => new Process(world, `search-${index}`, ['search']));
  world.processes = [new Process(world, 'executor', ['executor', 'interpreter']), ...search];
  for (const process of world.processes) process.start();
  await world.time.pass(1000);
  for (const object of world.members.flatMap(({ name }) => joiningOf(name))) await world.apply(object);
  await world.time.pass(10_000);
  return {
    world,
    search,
    async apply(...objects) {
      for (const object of objects) await world.apply(object);
      await world.time.pass(3000);
    },
    places: async (query) => (await cachedIn(world, MAPS, query)).map(([, object]) => placeOf(object)).sort(),
    reasons: (one) => Object.fromEntries(world.get(one).status.conditions.map(({ type, reason }) => [type, reason])),
  };
}

test('replicas hold one copy between them, and neither a restart nor a takeover writes anything', async () => {
  const { world, search, apply } = await start(2);
  for (const member of world.members) fill(member, 10);
  await apply(WORKLOADS, registry('again', [MAPS]));
  expect(await cacheFaults(world)).toEqual([]);
  expect(world.get(WORKLOADS).status.objects).toBe(30);

  fill(world.members[0], 2, 'more');
  expect(await cacheFaults(world)).toHaveLength(1);
  search[0].kill(30_000);
  expect(await staysQuiet(world, 60_000)).toBe(true);
  search[1].kill(0);
  expect(await staysQuiet(world, 30_000)).toBe(true);
  expect([await cacheFaults(world), world.violations]).toEqual([[], []]);
});

test('namespaces are united, and what is no longer selected goes', async () => {
  const { world, apply, places } = await start();
  for (const namespace of ['x', 'y', 'z']) world.members[0].put('configmaps', mapNamed('map', namespace));
  const [x, y] = ['x', 'y'].map((name) => registry(name, [{ ...MAPS, namespace: name }]));
  const inNamespaces = (...namespaces) => places({ scopes: [{ cluster: 'a', namespaces }] });
  await apply(x, y);
  expect(await inNamespaces('x', 'y')).toEqual(['a/x/map', 'a/y/map']);
  expect([await inNamespaces('z'), world.get(x).status.objects]).toEqual([[], 1]);

  await world.remove(y);
  await apply();
  expect([await inNamespaces('x'), await inNamespaces('y')]).toEqual([['a/x/map'], []]);
});

test('a cluster that does not fit is left out, with no flapping, until there is room', async () => {
  const { world, apply, places, reasons } = await start();
  const [a, b] = world.members;
  fill(a, 3);
  const limited = (objects) => registry('maps', [MAPS], { limits: { objects } });
  await apply(limited(10));
  const many = fill(b, 20);
  await world.time.pass(6000);
  const over = { Ready: 'OverLimit', WithinLimits: 'OverLimit', 'b/ConfigMap': 'OverLimit' };
  expect([reasons(limited()), (await places()).length]).toEqual([over, 3]);
  expect(await staysQuiet(world, 120_000)).toBe(true);

  await apply(limited(23));
  expect([reasons(limited()), (await places()).length]).toEqual([
    { Ready: 'Cached', WithinLimits: 'WithinLimits' },
    23,
  ]);
  await apply(limited(2));
  expect(await places()).toEqual([]);
  for (const map of many.slice(1)) b.remove('configmaps', map);
  await world.time.pass(60_000);
  expect(await places()).toEqual(['b/shop/map-0']);
});

test('the cluster that has filled a registry is the one to go, and not the next that grows', async () => {
  const { world, apply, places, reasons } = await start();
  const [[a, b], maps] = [world.members, registry('maps', [MAPS], { limits: { objects: 10 } })];
  fill(a, 10);
  await apply(maps);
  fill(b, 1);
  await world.time.pass(60_000);
  expect([await places(), reasons(maps)['a/ConfigMap']]).toEqual([['b/shop/map-0'], 'OverLimit']);
});

test('one registry with room is enough', async () => {
  const { world, apply, places, reasons } = await start();
  fill(world.members[0], 5);
  const small = registry('small', [MAPS], { limits: { bytes: '1Ki' } });
  await apply(small);
  expect(make.conditionIn(world.get(small), 'a/ConfigMap').message).toContain('limits.bytes is 1024');
  await apply(WORKLOADS);
  expect([(await places()).length, reasons(small).Ready]).toEqual([5, 'Cached']);
});

test('the status names each cluster and kind that fails', async () => {
  const { world, apply, reasons } = await start();
  const [a, b, c] = world.members;
  const all = registry('all', [MAPS, selecting('v1', 'LimitRange')]);
  a.unwatchable.add('configmaps');
  await apply(all);
  b.unwatchable.add('configmaps');
  c.isDown = true;
  await world.time.pass(90_000);
  expect(reasons(all)).toMatchObject({
    Ready: 'Failed',
    'a/ConfigMap': 'Failed',
    'b/ConfigMap': 'Stale',
    'c/ConfigMap': 'ClusterNotReady',
    'a/LimitRange': 'NotServed',
  });
  expect(await staysQuiet(world, 60_000)).toBe(true);

  for (const member of [a, b]) member.unwatchable.clear();
  c.isDown = false;
  await world.time.pass(60_000);
  expect(reasons(all).Ready).toBe('Cached');
  expect(Object.keys(reasons(all))).not.toContain('a/ConfigMap');
});
