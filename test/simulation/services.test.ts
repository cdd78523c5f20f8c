// MultiClusterServices with the real services around them, in virtual time.
import { expect, test } from 'vitest';
import * as make from '../support/objects.ts';
import { multiClusterService, receivedIn, sliceOf } from '../support/services.ts';
import { api, startWithSlices } from './network-rig.ts';
import { staysQuiet } from './rest.ts';
import { tainting } from './steps.ts';
import { CLUSTERS } from './world.ts';

const shared = multiClusterService(api, ['a', 'b'], ['c']);
const BOTH = { 'a-api-1': ['10.1.0.1'], 'b-api-1': ['10.2.0.1'] };

const evictWhenDown = {
  apiVersion: 'policy.karmada.io/v1alpha1',
  kind: 'ClusterTaintPolicy',
  metadata: { name: 'down' },
  spec: {
    addOnConditions: [{ conditionType: 'Ready', operator: 'NotIn', statusValues: ['True'] }],
    removeOnConditions: [{ conditionType: 'Ready', operator: 'In', statusValues: ['True'] }],
    taints: [{ key: 'example.com/down', effect: 'NoExecute' }],
  },
};

async function start(...objects) {
  const rig = await startWithSlices(objects);
  const { world, c } = rig;
  return {
    ...rig,
    received: (member = c) => receivedIn(member.list('endpointslices')),
    holders: () => world.members.filter((one) => one.list('services').length > 0).map(({ name }) => name),
    condition: (type) => make.conditionIn(world.get(shared), type),
  };
}

test('it waits for its Service, follows a swap of roles, and takes its slices with it', async () => {
  const { world, a, b, apply, pass, received, holders, condition } = await start(shared);
  expect(condition('ServiceApplied')).toMatchObject({ status: 'False', message: 'Service "api" not found' });
  expect([received(), condition('EndpointSliceDispatched')]).toEqual([{}, undefined]);
  await apply(api);
  expect([received(), received(a), holders()]).toEqual([BOTH, {}, CLUSTERS]);
  expect(condition('EndpointSliceDispatched')).toMatchObject({ status: 'True', observedGeneration: 1 });
  expect(await staysQuiet(world, 60_000)).toBe(true);

  await apply(multiClusterService(api, ['a'], ['a', 'b']));
  expect([received(a), received(b), received()]).toEqual([{}, { 'a-api-1': ['10.1.0.1'] }, {}]);
  expect(holders()).toEqual(['a', 'b']);

  await world.remove(shared);
  await pass(5);
  expect([received(b), holders(), world.get(shared)]).toEqual([{}, ['a', 'b'], undefined]);
  expect(a.list('endpointslices')).toHaveLength(1);
  expect(JSON.stringify([world.get(api), world.list('ResourceBinding')])).not.toMatch(/multiclusterservice/i);
  expect(world.list('Work').filter(({ spec }) => spec.suspendDispatching)).toEqual([]);
  expect(world.violations).toEqual([]);
});

test('it takes the Service from a policy, says so, and gives it back', async () => {
  const { world, apply, pass, holders, events } = await start(api, make.policy('api', api, make.on('a')));
  const marks = () => JSON.stringify([world.get(api), world.get(make.bindingOf(api))].map(({ metadata }) => metadata));
  await apply(shared);
  expect(events().ServiceClaimed).toContain('from policy shop/api');
  expect(marks()).not.toContain('propagationpolicy');
  expect(holders()).toEqual(CLUSTERS);
  await world.remove(shared);
  await pass(5);
  expect(marks()).not.toMatch(/multiclusterservice/i);
  expect(holders()).toEqual(['a']);
});

test('an unreachable provider keeps its endpoints until it is tainted, and the last ready ones always stay', async () => {
  const { world, a, b, apply, pass, received, condition, events, holders } = await start(api, shared);
  a.isDown = true;
  await pass(120);
  expect(received()).toEqual(BOTH);
  expect(condition('ServiceApplied').status).toBe('True');
  expect(condition('EndpointSliceDispatched').message).toContain('Provider cluster a is not ready');

  await apply(evictWhenDown);
  expect(received()).toEqual({ 'b-api-1': ['10.2.0.1'] });
  expect(events().EndpointsWithdrawn).toContain('on a are withdrawn: it has the taint {example.com/down:NoExecute}');
  b.put('endpointslices', sliceOf(api, 'api-1', '!10.2.0.1'));
  await pass(1);
  expect(received()).toEqual(BOTH);

  a.isDown = false;
  await pass(60);
  await tainting('a', 'NoExecute')(world);
  await pass(60);
  expect([received(), holders()]).toEqual([BOTH, CLUSTERS]);
});

test('the gauges count slices, withdrawals and faults', async () => {
  const { world, a, b, pass, gauges } = await start(api, multiClusterService(api, ['a', 'b'], []));
  expect(await gauges()).toEqual({ member_watches: 2, collected_slices: 2, dispatched_slices: 4 });
  await tainting('a', 'NoExecute')(world);
  await pass(5);
  expect(await gauges()).toEqual({
    member_watches: 2,
    collected_slices: 2,
    dispatched_slices: 2,
    withdrawn_providers: 1,
  });
  a.put('endpointslices', sliceOf(api, 'api-1', '!10.1.0.1'));
  b.put('endpointslices', sliceOf(api, 'api-1', '!10.2.0.1'));
  b.put('endpointslices', sliceOf(api, 'api-2', '127.0.0.1'));
  await pass(5);
  expect(await gauges()).toMatchObject({ services_without_endpoints: 1, services_failing: 1 });
  await world.remove(shared);
  await pass(5);
  expect(await gauges()).toEqual({});
});

test('endpoints change in spite of a closed maintenance window', async () => {
  const { a, apply, pass, received } = await start(api, shared);
  await apply(make.maintenanceWindow('never', ['c'], { schedule: '0 0 29 2 *', duration: '1m' }));
  await pass(70);
  a.put('endpointslices', sliceOf(api, 'api-1', '10.1.0.2'));
  await pass(1);
  expect(received()).toEqual({ ...BOTH, 'a-api-1': ['10.1.0.2'] });
});

test('taints that come of losing most of the fleet withdraw nothing', async () => {
  const { world, a, b, c, pass, received } = await start(api, multiClusterService(api, [], ['c']), evictWhenDown);
  c.put('endpointslices', sliceOf(api, 'api-1', '10.3.0.1'));
  a.isDown = b.isDown = true;
  await pass(120);
  expect(world.get(make.cluster('a')).spec.taints).toContainEqual(expect.objectContaining({ effect: 'NoExecute' }));
  expect(received()).toEqual(BOTH);
  b.isDown = false;
  await pass(60);
  expect(received()).toEqual({ 'b-api-1': ['10.2.0.1'] });
});

test('a slice that was deleted while the service was down goes once its member is listed, and not before', async () => {
  const { network, a, pass, received, condition } = await start(api, shared);
  network.kill(10_000);
  a.remove('endpointslices', a.list('endpointslices')[0]);
  a.unwatchable.add('endpointslices');
  await pass(60);
  expect(received()).toEqual(BOTH);
  expect(condition('EndpointSliceDispatched').message).toContain('a: its slices cannot be read');
  a.unwatchable.clear();
  await pass(15);
  expect(received()).toEqual({ 'b-api-1': ['10.2.0.1'] });
  expect(condition('EndpointSliceDispatched').status).toBe('True');
});

test("a member's bad slice holds up no other's", async () => {
  const { a, b, pass, received, condition } = await start(api, shared);
  a.put('endpointslices', sliceOf(api, 'api-1', '127.0.0.1'));
  b.put('endpointslices', sliceOf(api, 'api-1', '10.2.0.2'));
  await pass(2);
  expect(received()).toEqual({ ...BOTH, 'b-api-1': ['10.2.0.2'] });
  expect(condition('EndpointSliceDispatched').message).toMatch(/^a: its slice api-1 is refused: endpoints\[0\]/);
});

test('a consumer that has its own slice of that name is named, and keeps it', async () => {
  const { c, apply, condition, events } = await start(api);
  c.put('endpointslices', sliceOf(api, 'a-api-1', '10.3.0.1'));
  await apply(multiClusterService(api, ['a', 'nowhere'], ['c']));
  expect(condition('EndpointSliceDispatched')).toMatchObject({
    reason: 'EndpointSliceDispatchedFailed',
    message: expect.stringMatching(/^Provider cluster nowhere is not found; c: .*a-api-1/),
  });
  expect(events().ClusterNotFound).toBe('Provider cluster nowhere is not found');
  expect(c.list('endpointslices')[0].endpoints[0].addresses).toEqual(['10.3.0.1']);
});
