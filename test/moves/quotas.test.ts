import { AWAITING_EDIT } from '@flotilla/kinds/template';
import { describe, expect, test } from 'vitest';
import * as make from '../support/objects.ts';
import { imageOf, startRig } from './rig.ts';

const { deployment, evenly, inOrder, on, policy } = make;
const outage = { key: 'example.com/outage', effect: 'NoExecute' };
const team = (overall, assignments) => make.quota('shop', 'team', overall, assignments);
const sized = (name, replicas, cpu = '1') => deployment('shop', name, replicas, { cpu });
const [web, cart] = [sized('web', 4), sized('cart', 4)];
const forAll = (placement, spec) =>
  policy('all', web, placement, { resourceSelectors: [{ apiVersion: 'apps/v1', kind: 'Deployment' }], ...spec });
const overAB = { ...on('a', 'b'), ...evenly };
const sizeOf = ({ spec }) => `${spec.replicas} x ${spec.template.spec.containers[0].resources.requests.cpu}`;

async function running(overall, placement = overAB, settings = {}) {
  const rig = await startRig(settings);
  await rig.create(team(overall), forAll(placement), web);
  return {
    ...rig,
    scheduled: async (object) => make.conditionIn(await rig.binding(object), 'Scheduled'),
    /** Changes of use are gathered for a moment. */
    status: () => rig.pass(1).then(async () => (await rig.get(team())).status),
  };
}

describe('a workload that does not fit', () => {
  test('is not placed, says which quota and by how much, and goes ahead when that is raised', async () => {
    const rig = await running({ cpu: '6' });
    await rig.create(cart);
    expect(await rig.copies(cart)).toEqual({});
    expect(await rig.scheduled(cart)).toMatchObject({
      status: 'False',
      reason: 'QuotaExceeded',
      message: expect.stringContaining(
        'FederatedResourceQuota(shop/team) exceeded for resource cpu: requested sum 8, limit 6.',
      ),
    });
    expect(await rig.status()).toEqual({ overall: { cpu: '6' }, overallUsed: { cpu: '4' } });

    await rig.apply(team({ cpu: '8' }));
    expect(await rig.copies(cart)).toEqual({ a: 2, b: 2 });
    expect((await rig.binding(cart)).status.quotaExceeded).toBeUndefined();
  });

  test('goes ahead when use falls, highest priority first', async () => {
    const rig = await running({ cpu: '4' });
    const urgent = sized('urgent', 4);
    const high = { apiVersion: 'scheduling.k8s.io/v1', kind: 'PriorityClass', metadata: { name: 'high' }, value: 9 };
    const schedulePriority = { priorityClassSource: 'KubePriorityClass', priorityClassName: 'high' };
    await rig.create(cart, high, policy('urgent', urgent, overAB, { schedulePriority }), urgent);
    await rig.remove(web);
    expect([await rig.copies(urgent), await rig.copies(cart)]).toEqual([{ a: 2, b: 2 }, {}]);
  });

  test('is not written again when others use more, nor after a restart', async () => {
    const rig = await running({ cpu: '6' });
    await rig.create(cart);
    const before = await rig.binding(cart);
    await rig.create(sized('small', 1));
    await rig.restart();
    expect(await rig.binding(cart)).toEqual(before);
  });

  test('is placed if enforcement is off', async () => {
    const rig = await running({ cpu: '1' }, overAB, { enforceQuotas: false });
    await rig.apply(sized('web', 4, '2'));
    expect(await rig.copies(web, sizeOf)).toEqual({ a: '2 x 2', b: '2 x 2' });
    expect(await rig.status()).toEqual({ overall: { cpu: '1' } });
  });
});

test('workloads that race never share headroom', async () => {
  const rig = await running({ cpu: '10' });
  const racers = Array.from({ length: 12 }, (_, index) => sized(`racer-${index}`, 2));
  await rig.whileStopped(...racers);
  const reasons = await Promise.all(racers.map(async (one) => (await rig.scheduled(one)).reason));
  expect(reasons.filter((one) => one === 'Success')).toHaveLength(3);
});

test('requests, limits and pods are counted, under the keys that the quota uses', async () => {
  const rig = await running({ 'requests.cpu': '9', 'limits.memory': '2Gi', pods: 9, memory: '9Gi', services: 1 });
  const limited = sized('cart', 3, '100m');
  limited.spec.template.spec.containers[0].resources.limits = { memory: '512Mi' };
  await rig.create(limited);
  const overallUsed = { 'requests.cpu': '4300m', 'limits.memory': '1536Mi', pods: '7', memory: '1536Mi' };
  expect((await rig.status()).overallUsed).toEqual(overallUsed);
  await rig.edit(limited, ({ spec }) => (spec.replicas = 5));
  expect((await rig.binding(cart)).status.quotaExceeded).toMatchObject({ resource: 'limits.memory', needed: '1Gi' });
});

test('a binding with no limits recorded is left alone until a quota counts them', async () => {
  const rig = await running({ cpu: '9' });
  await rig.edit(web, ({ spec }) => (spec.template.spec.containers[0].resources.limits = { cpu: '2' }));
  await rig.edit(make.bindingOf(web), ({ spec }) => delete spec.replicaRequirements.resourceLimits);
  await rig.restart();
  expect((await rig.binding(web)).spec.replicaRequirements.resourceLimits).toBeUndefined();
  await rig.apply(team({ 'limits.cpu': '1' }));
  expect([(await rig.status()).overallUsed, (await rig.scheduled(web)).status]).toEqual([
    { 'limits.cpu': '8' },
    'True',
  ]);
});

test('a Job is charged until it has finished', async () => {
  const rig = await running({ pods: 5 });
  const job = make.job('shop', 'once');
  await rig.create(job, policy('once', job, on('a')));
  await rig.create(sized('cart', 1));
  expect(await rig.copies(cart)).toEqual({});
  await rig.reportJobs('a', { succeeded: 1, conditions: [{ type: 'Complete', status: 'True' }] });
  expect((await rig.scheduled(cart)).status).toBe('True');
});

describe('growth that does not fit', () => {
  test.each([
    ['divided', overAB, { a: 2, b: 2 }],
    ['duplicated', on('a', 'b'), { a: 4, b: 4 }],
  ])('leaves a %s workload its shares, and other edits still flow', async (_, placement, shares) => {
    const rig = await running({ cpu: '8' }, placement);
    await rig.apply(make.withImage(sized('web', 9), 'app:2'));
    expect([await rig.copies(web), await rig.copies(web, imageOf)]).toEqual([shares, { a: 'app:2', b: 'app:2' }]);
    expect((await rig.scheduled(web)).reason).toBe('QuotaExceeded');
  });

  test('gives no copy to a cluster that is added to the placement', async () => {
    const rig = await running({ cpu: '8' }, on('b', 'c'));
    await rig.apply(forAll(on('a', 'b', 'c')));
    expect(await rig.copies(web)).toEqual({ b: 4, c: 4 });
  });
});

describe('larger replicas', () => {
  test('reach no member until there is room, not even with a failover', async () => {
    const rig = await running({ cpu: '6' }, inOrder('a', 'b'));
    await rig.apply(sized('web', 4, '2'));
    expect([await rig.copies(web, sizeOf), (await rig.scheduled(web)).reason]).toEqual([
      { a: '4 x 1' },
      'QuotaExceeded',
    ]);
    await rig.taint('a', outage);
    expect(await rig.copies(web, sizeOf)).toEqual({ b: '4 x 1' });
    await rig.remove(team());
    expect(await rig.copies(web, sizeOf)).toEqual({ b: '4 x 2' });
    expect((await rig.binding(web)).spec.pendingResize).toBeUndefined();
  });

  test('are judged together with their number', async () => {
    const rig = await running({ cpu: '4' });
    await rig.apply(sized('web', 2, '2'));
    expect(await rig.copies(web, sizeOf)).toEqual({ a: '1 x 2', b: '1 x 2' });
    await rig.apply(sized('web', 10, '500m'));
    expect(await rig.copies(web, sizeOf)).toEqual({ a: '1 x 2', b: '1 x 2' });
  });

  test('stop waiting when the edit is undone, or the policy lets go', async () => {
    const rig = await running({ cpu: '4' });
    await rig.apply(sized('web', 4, '2'));
    await rig.apply(web);
    expect((await rig.scheduled(web)).status).toBe('True');
    await rig.apply(sized('web', 4, '2'));
    await rig.remove(forAll());
    await rig.remove(team());
    expect((await rig.binding(web)).spec.replicaRequirements.resourceRequest).toEqual({ cpu: '1' });
  });

  test('let the replicas that run be scaled while they wait', async () => {
    const rig = await running({ cpu: '6' }, on('a'));
    await rig.create(make.rolloutPolicy('web', web, { name: 'all' }));
    for (const [asked, runs] of [
      [3, 4],
      [2, 2],
      [5, 5],
      [7, 5],
    ]) {
      await rig.apply(sized('web', asked, '4'));
      expect(await rig.copies(web, sizeOf)).toEqual({ a: `${runs} x 1` });
    }
    await rig.remove(team());
    expect(await rig.copies(web, sizeOf)).toEqual({ a: '7 x 4' });
  });

  test('hold up a change to a workload that comes after them, but not its failover', async () => {
    const rig = await running({ cpu: '8' }, on('c'));
    const follower = make.after(cart, 'deployment/web');
    await rig.create(policy('cart', cart, inOrder('a', 'b')), follower);
    await rig.apply(sized('web', 4, '2'));
    await rig.taint('a', outage);
    await rig.apply(make.withImage(follower, 'app:2'));
    expect(await rig.copies(cart, imageOf)).toEqual({ b: 'app:1' });
  });

  test('can be taken back under a Lazy policy', async () => {
    const rig = await running({ cpu: '4' });
    await rig.apply(forAll(overAB, { activationPreference: 'Lazy' }));
    await rig.apply(sized('web', 4, '2'));
    await rig.apply(web);
    expect((await rig.get(web)).metadata.annotations[AWAITING_EDIT]).toBeUndefined();
  });

  test('are judged by the present shares while scheduling is suspended', async () => {
    const rig = await running({ cpu: '4' });
    await rig.edit(make.bindingOf(web), ({ spec }) => (spec.suspension = { scheduling: true }));
    await rig.apply(sized('web', 4, '2'));
    expect(await rig.copies(web, sizeOf)).toEqual({ a: '2 x 1', b: '2 x 1' });
    await rig.apply(team({ cpu: '8' }));
    expect(await rig.copies(web, sizeOf)).toEqual({ a: '2 x 2', b: '2 x 2' });
  });
});

describe('a namespace that is over its quota', () => {
  test('loses nothing, and can scale down and fail over', async () => {
    const rig = await running({ cpu: '4' }, inOrder('a', 'b'));
    await rig.apply(team({ cpu: '1' }));
    expect(await rig.copies(web)).toEqual({ a: 4 });
    await rig.apply(sized('web', 3));
    await rig.taint('a', outage);
    expect([await rig.copies(web), (await rig.scheduled(web)).status]).toEqual([{ b: 3 }, 'True']);
  });

  test('fails a workload over at the size that it has, if it may not grow', async () => {
    const terms = [
      { affinityName: 'main', clusterNames: ['a'] },
      { affinityName: 'backup', clusterNames: ['b', 'c'] },
    ];
    const rig = await running({ cpu: '4' }, { clusterAffinities: terms });
    await rig.apply(sized('web', 6));
    await rig.taint('a', outage);
    expect(Object.values(await rig.copies(web))).toEqual([4]);
    expect((await rig.binding(web)).spec.gracefulEvictionTasks).toBeUndefined();
  });

  test('keeps the charge of an evicted workload that has nowhere to go yet', async () => {
    const rig = await running({ cpu: '4' }, inOrder('a', 'b'));
    await rig.create(cart, policy('cart', cart, on('c')));
    await rig.taint('b', { ...outage, effect: 'NoSchedule' });
    await rig.taint('a', outage);
    await rig.taint('b');
    expect([await rig.copies(web), await rig.copies(cart)]).toEqual([{ b: 4 }, {}]);
  });
});

test('an evicted copy that has nowhere to go does not grow past the quota', async () => {
  const rig = await running({ cpu: '4' }, on('a'));
  await rig.apply(sized('web', 6));
  await rig.taint('a', outage);
  expect([await rig.copies(web), (await rig.scheduled(web)).reason]).toEqual([{ a: 4 }, 'NoClusterFit']);
});

test('an evicted copy that has nowhere to go is charged for its growth', async () => {
  const rig = await running({ cpu: '8' }, on('a'));
  await rig.taint('a', outage);
  await rig.apply(sized('web', 8));
  await rig.create(policy('cart', cart, on('c')), cart);
  await rig.apply(sized('web', 9));
  expect([await rig.copies(web), await rig.copies(cart)]).toEqual([{ a: 8 }, {}]);
  await rig.apply(web);
  expect([await rig.copies(web), await rig.copies(cart)]).toEqual([{ a: 4 }, { c: 4 }]);
});

test('smaller replicas free nothing until their rollout is complete', async () => {
  const rig = await running({ cpu: '4' });
  await rig.create(make.rolloutPolicy('web', web, { name: 'first', ...on('a'), soak: '1m' }, { name: 'rest' }));
  const small = sized('small', 1);
  await rig.create(small);
  await rig.apply(sized('web', 4, '500m'));
  expect([await rig.copies(web, sizeOf), await rig.copies(small)]).toEqual([{ a: '2 x 500m', b: '2 x 1' }, {}]);
  await rig.pass(62);
  expect((await rig.scheduled(small)).status).toBe('True');
});

test('what an override adds is charged', async () => {
  const rig = await running({ cpu: '9' });
  const path = '/spec/template/spec/containers/0/resources/requests/cpu';
  const larger = make.override('larger', web, make.replacing(path, '2', { clusterNames: ['a'] }));
  await rig.create(larger);
  await rig.create(cart);
  expect([(await rig.status()).overallUsed, await rig.copies(cart)]).toEqual([{ cpu: '6' }, {}]);
  await rig.remove(larger);
  expect(await rig.copies(cart)).toEqual({ a: 2, b: 2 });
});

test('more replicas are judged with what an override adds to each', async () => {
  const rig = await running({ cpu: '10' });
  const path = '/spec/template/spec/containers/0/resources/requests/cpu';
  await rig.create(make.override('larger', web, make.replacing(path, '2')));
  await rig.apply(sized('web', 6));
  expect(await rig.copies(web, sizeOf)).toEqual({ a: '2 x 2', b: '2 x 2' });
  await rig.apply(team({ cpu: '12' }));
  expect([await rig.copies(web), (await rig.status()).overallUsed]).toEqual([{ a: 3, b: 3 }, { cpu: '12' }]);
});

describe('static assignments', () => {
  const local = make.resourceQuota('shop', 'team', { cpu: '7' });
  const hardOn = (rig) => rig.copies(local, ({ spec }) => spec.hard.cpu);

  test('follow edits, and go with a quota that is deleted unseen', async () => {
    const rig = await running({ cpu: '9' });
    await rig.apply(team({ cpu: '9' }, { a: { cpu: '1' }, b: { cpu: '2' } }));
    await rig.pass(1);
    expect(await hardOn(rig)).toEqual({ a: '1', b: '2' });
    await rig.apply(team({ cpu: '9' }, { b: { cpu: '3' } }));
    await rig.pass(1);
    expect(await hardOn(rig)).toEqual({ b: '3' });
    await rig.removeWhileStopped(team());
    expect(await hardOn(rig)).toEqual({});
  });

  test("have their members' use summed if enforcement is off", async () => {
    const rig = await running({ cpu: '9' }, on('c'), { enforceQuotas: false });
    await rig.report('a', { hard: { cpu: '1' }, used: { cpu: '250m' } });
    await rig.report('b', { hard: { cpu: '2' }, used: { cpu: '1', memory: 'plenty' } });
    await rig.apply(team({ cpu: '9' }, { b: { cpu: '2' }, a: { cpu: '1' } }));
    await rig.pass(1);
    expect(await rig.status()).toEqual({
      overall: { cpu: '9' },
      overallUsed: { cpu: '1250m' },
      aggregatedStatus: [
        { clusterName: 'a', hard: { cpu: '1' }, used: { cpu: '250m' } },
        { clusterName: 'b', hard: { cpu: '2' }, used: { cpu: '1' } },
      ],
    });
  });

  test('say why they are not applied, and never share a Work with a policy', async () => {
    const rig = await running({ cpu: '9' });
    await rig.create(local, policy('local', local, on('a')));
    await rig.apply(team({ cpu: '9' }, { a: { cpu: '1' }, b: { cpu: '2' }, z: { cpu: '3' } }));
    await rig.pass(1);
    await rig.apply(policy('local', local, on('a', 'b')));
    expect((await rig.status()).unappliedAssignments).toMatchObject([
      { clusterName: 'a', reason: 'Conflict', message: expect.stringContaining('shop/team-resourcequota') },
      { clusterName: 'z', reason: 'NoCluster' },
    ]);
    expect(await hardOn(rig)).toEqual({ a: '7', b: '2' });
    expect(make.conditionIn(await rig.binding(local), 'FullyApplied').reason).toBe('DeliveredByAnother');

    await rig.remove(local);
    await rig.pass(1);
    expect(await hardOn(rig)).toEqual({ a: '1', b: '2' });
  });
});
