// Members' ResourceQuotas limit room. No member of the rig accounts for its replicas, so all stay in flight.
import { newQuotaReport } from '@flotilla/kinds/quota-report';
import { expect, test } from 'vitest';
import * as make from '../support/objects.ts';
import { startRig } from './rig.ts';

const quotaOn = (cluster, pods, used = 0, namespace = 'shop') =>
  newQuotaReport(cluster, namespace, [{ name: 'compute', hard: { pods }, used: { pods: used } }]);
const deployed = (name, replicas, placement) => {
  const workload = make.deployment('shop', name, replicas);
  return [workload, make.policy(name, workload, placement)];
};
const byRoomOn = (...clusters) => ({ ...make.on(...clusters), ...make.byRoom });

test('a workload waits for room in a quota, names it, and goes ahead when it is raised', async () => {
  const rig = await startRig();
  const [web, policy] = deployed('web', 6, byRoomOn('a', 'b'));
  await rig.create(quotaOn('a', 3, 1), quotaOn('b', 3), quotaOn('b', 0, 0, 'docs'), web, policy);
  const waiting = await rig.binding(web);
  expect(make.conditionIn(waiting, 'Scheduled').message).toBe(
    'Clusters available replicas 5 are not enough to schedule. Room is limited by pods of ResourceQuota compute on a, pods of ResourceQuota compute on b.',
  );
  expect(waiting.status.limitingQuotas[0]).toEqual({ cluster: 'a', name: 'compute', key: 'pods' });

  await rig.apply(quotaOn('b', 4));
  expect(await rig.copies(web)).toEqual({ a: 2, b: 4 });
  expect((await rig.binding(web)).status.limitingQuotas).toBeUndefined();
  await rig.apply(quotaOn('b', 0, 4));
  expect(await rig.copies(web)).toEqual({ a: 2, b: 4 });
});

test('a burst is not given the same room twice, nor room that was in flight before the quota came', async () => {
  const rig = await startRig();
  const [first, ...others] = Array.from({ length: 8 }, (_, index) => deployed(`w${index}`, 2, byRoomOn('a')));
  const placed = async () => (await rig.list('ResourceBinding')).filter(({ spec }) => spec.clusters).length;
  await rig.create(...first);
  await rig.create(quotaOn('a', 7), ...others.flat());
  expect(await placed()).toBe(3);
  await rig.restart();
  expect(await placed()).toBe(3);
  await rig.remove(first[0]);
  expect(await placed()).toBe(3);
});

test('growth past a full quota overflows, and shrinking empties the overflow first', async () => {
  const rig = await startRig();
  const overflowAffinities = [{ affinityName: 'spare', clusterNames: ['b'] }];
  const clusterAffinities = [{ affinityName: 'main', clusterNames: ['a'], overflowAffinities }];
  const [web, policy] = deployed('web', 2, { clusterAffinities, ...make.byRoom });
  await rig.create(quotaOn('a', 3), web, policy);
  const scaled = (replicas) => rig.edit(web, ({ spec }) => (spec.replicas = replicas)).then(() => rig.copies(web));
  expect(await scaled(5)).toEqual({ a: 3, b: 2 });
  expect(await scaled(3)).toEqual({ a: 3 });
});

test('where room does not matter, neither do quotas', async () => {
  const rig = await startRig();
  const [web, policy] = deployed('web', 2, make.on('a'));
  const spreadConstraints = [{ spreadByField: 'cluster', minGroups: 2, maxGroups: 2 }];
  const [cart, spread] = deployed('cart', 2, { ...byRoomOn('a'), spreadConstraints });
  await rig.create(quotaOn('a', 0), web, policy, cart, spread);
  expect(await rig.copies(web)).toEqual({ a: 2 });
  expect(make.conditionIn(await rig.binding(cart), 'Scheduled').message).not.toMatch(/Quota/);
});
