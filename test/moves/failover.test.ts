import { readFileSync } from 'node:fs';
import { timestamp } from '@flotilla/base';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import * as make from '../support/objects.ts';
import { imageOf, startRig } from './rig.ts';

const { byRoom, deployment, evenly, inOrder, on, policy } = make;
const outage = { key: 'example.com/outage', effect: 'NoExecute' };
const web = deployment('shop', 'web', 4);
const setImage = (image) => (draft) => (draft.spec.template.spec.containers[0].image = image);
const failingBack = (rule, after = '5m') =>
  make.withMetadata(rule, { annotations: { 'flotilla.dev/failback-after': after } });
const taintPolicy = parse(readFileSync(new URL('../../examples/failover/taint-policy.yaml', import.meta.url), 'utf8'));
const onFailure = (more) => ({
  propagateDeps: true,
  failover: { application: { decisionConditions: { tolerationSeconds: 60 }, ...more } },
});

async function running(placement, spec, settings) {
  const rig = await startRig(settings);
  await rig.create(web, policy('web', web, placement, spec));
  return rig;
}

describe('a taint', () => {
  test('is needed: a cluster that has only failed keeps its workloads', async () => {
    const rig = await running(inOrder('a', 'b'));
    await rig.answer('a', false);
    await rig.pass(900);
    expect(await rig.copies(web)).toEqual({ a: 4 });
  });

  test('comes and goes with a ClusterTaintPolicy, and the stale copy goes when the cluster is back', async () => {
    const rig = await running(inOrder('a', 'b'));
    await rig.create(taintPolicy);
    await rig.answer('a', false);
    expect(await rig.copies(web, (_, work) => Boolean(work.metadata.deletionTimestamp))).toEqual({ a: true, b: false });
    await rig.answer('a', true);
    expect([(await rig.get(make.cluster('a'))).spec.taints, await rig.copies(web)]).toEqual([undefined, { b: 4 }]);
  });

  test('is tolerated for its seconds, across a restart, and what it evicts does not come back', async () => {
    const rig = await running({
      ...on('a', 'b'),
      clusterTolerations: [{ key: outage.key, operator: 'Exists', tolerationSeconds: 300 }],
    });
    await rig.taint('a', outage);
    await rig.pass(200);
    await rig.restart();
    await rig.pass(99);
    expect([await rig.copies(web), (await rig.evicting(web)).message]).toEqual([
      { a: 4, b: 4 },
      'a has the taint {example.com/outage:NoExecute}, which is tolerated until 2026-01-01T00:05:00Z.',
    ]);
    await rig.pass(1);
    const revision = await rig.revision();
    await rig.pass(60);
    expect([await rig.copies(web), await rig.evicting(web), await rig.revision()]).toEqual([
      { b: 4 },
      undefined,
      revision,
    ]);
  });

  test('that is tolerated with no seconds evicts nothing', async () => {
    const rig = await running({ ...inOrder('a', 'b'), clusterTolerations: [{ operator: 'Exists' }] });
    await rig.taint('a', outage);
    await rig.pass(900);
    expect([await rig.copies(web), await rig.evicting(web)]).toEqual([{ a: 4 }, undefined]);
  });
});

describe('a graceful eviction', () => {
  test('keeps the old copy until the new one is healthy with its new share', async () => {
    const rig = await running({ ...on('a', 'b'), ...evenly });
    await rig.report('b', { readyReplicas: 2 });
    await rig.taint('a', outage);
    expect([await rig.copies(web), (await rig.binding(web)).spec.gracefulEvictionTasks]).toMatchObject([
      { a: 2, b: 4 },
      [
        {
          fromCluster: 'a',
          replicas: 2,
          reason: 'TaintUntolerated',
          producer: 'TaintManager',
          purgeMode: 'Gracefully',
        },
      ],
    ]);
    await rig.report('b', {});
    expect(await rig.copies(web)).toEqual({ b: 4 });
  });

  test('does not go by health that a silent cluster reported earlier', async () => {
    const rig = await running({ ...on('a', 'b'), ...evenly });
    await rig.answer('b', false, true);
    await rig.taint('a', outage);
    expect(await rig.copies(web)).toEqual({ a: 2, b: 4 });
  });

  test('ends by time only if the old copy is of no use either', async () => {
    const rig = await running(inOrder('a', 'b'));
    await rig.report('b', false);
    await rig.taint('a', outage);
    await rig.pass(700);
    expect([await rig.copies(web), (await rig.evicting(web)).reason]).toEqual([{ a: 4, b: 4 }, 'AwaitingReplacement']);
    await rig.answer('a', false, true);
    await rig.answer('a', true);
    await rig.report('a', { readyReplicas: 3 });
    await rig.pass(700);
    await rig.report('a', false);
    await rig.pass(598);
    expect(await rig.copies(web)).toEqual({ a: 4, b: 4 });
    await rig.pass(2);
    expect(await rig.copies(web)).toEqual({ b: 4 });
  });

  test('is cancelled when its cause goes first, and the shares are as they were', async () => {
    const rig = await running({ ...on('a', 'b', 'c'), ...byRoom });
    const before = await rig.copies(web);
    for (const name of 'bc') await rig.report(name, false);
    await rig.taint('a', outage);
    expect(await rig.copies(web)).not.toEqual(before);
    await rig.taint('a');
    expect([await rig.copies(web), (await rig.binding(web)).spec.gracefulEvictionTasks]).toEqual([before, undefined]);
  });

  test.each(['Gracefully', 'Directly'])(
    'with nowhere to go (%s) leaves the copy, says why, and still sends it edits',
    async (purgeMode) => {
      const rig = await running(inOrder('a'), { failover: { cluster: { purgeMode } } });
      await rig.taint('a', outage);
      await rig.report('a', false);
      await rig.pass(700);
      await rig.edit(web, setImage('app:2'));
      expect(await rig.copies(web, (copy) => [copy.spec.replicas, imageOf(copy)])).toEqual({ a: [4, 'app:2'] });
      expect(await rig.evicting(web)).toMatchObject({
        status: 'True',
        reason: 'NoReplacement',
        message: expect.stringContaining('0/3 clusters'),
      });
      await rig.taint('a');
      expect([(await rig.binding(web)).spec.clusters, await rig.evicting(web)]).toEqual([
        [{ name: 'a', replicas: 4 }],
        undefined,
      ]);
    },
  );

  test('moves a whole affinity group', async () => {
    const rig = await startRig();
    const pair = ['one', 'two'].map((name) =>
      make.withMetadata(deployment('shop', name, 1), { labels: { app: 'pair' } }),
    );
    const placement = { ...inOrder('a', 'b'), workloadAffinity: { affinity: { groupByLabelKey: 'app' } } };
    await rig.create(...pair, ...pair.map((one) => policy(one.metadata.name, one, placement)));
    await rig.taint('a', outage);
    await rig.pass(2);
    expect(await Promise.all(pair.map((one) => rig.copies(one)))).toEqual([{ b: 1 }, { b: 1 }]);
  });
});

describe('Directly', () => {
  const statePreservation = { rules: [{ aliasLabelName: 'example.com/job', jsonPath: '{ .job.id }' }] };
  const directly = { failover: { cluster: { purgeMode: 'Directly', statePreservation } } };
  const jobOf = (copy) => copy.metadata.labels['example.com/job'];

  test('waits for a dead cluster for the grace period, says so, and hands the state on', async () => {
    const rig = await running(inOrder('a', 'b'), directly);
    await rig.report('a', { job: { id: 'j-7' } });
    await rig.answer('a', false);
    await rig.taint('a', outage);
    await rig.pass(598);
    expect([await rig.copies(web), (await rig.evicting(web)).message]).toEqual([
      { a: 4 },
      'The replacement starts once the copy on a has gone, or at 2026-01-01T00:10:00Z if that cluster still does not answer.',
    ]);
    await rig.pass(2);
    expect([await rig.copies(web, jobOf), await rig.evicting(web)]).toEqual([{ a: undefined, b: 'j-7' }, undefined]);
  });

  test('waits for as long as it takes on a cluster that answers', async () => {
    const rig = await running(inOrder('a', 'b'), {
      failover: { cluster: { purgeMode: 'Directly' } },
      suspension: { dispatchingOnClusters: { clusterNames: ['a'] } },
    });
    await rig.taint('a', outage);
    await rig.pass(1300);
    expect([await rig.copies(web), (await rig.evicting(web)).reason]).toEqual([{ a: 4 }, 'AwaitingRemoval']);
  });

  test('holds for an edit of the placement too', async () => {
    const rig = await running(on('a'), { failover: { cluster: { purgeMode: 'Directly' } } });
    await rig.answer('a', false, true);
    await rig.edit(policy('web', web), ({ spec }) => (spec.placement = on('b')));
    expect(await rig.copies(web)).toEqual({ a: 4 });
    await rig.answer('a', true);
    expect(await rig.copies(web)).toEqual({ b: 4 });
  });

  test('does not begin until there is state to preserve', async () => {
    const rig = await running(inOrder('a', 'b'), directly);
    await rig.taint('a', outage);
    expect([await rig.copies(web), (await rig.evicting(web)).reason]).toEqual([{ a: 4 }, 'StateUnavailable']);
    await rig.report('a', { job: { id: 8 } });
    expect(await rig.copies(web, jobOf)).toEqual({ b: '8' });
  });
});

describe('application failover', () => {
  test('needs an unbroken spell of ill health, which a restart does not shorten or lengthen', async () => {
    const rig = await running(inOrder('a', 'b'), onFailure());
    await rig.report('a', false);
    await rig.pass(50);
    await rig.report('a', {});
    await rig.report('a', false);
    await rig.pass(30);
    await rig.restart();
    await rig.pass(29);
    expect(await rig.copies(web)).toEqual({ a: 4 });
    await rig.pass(1);
    expect(await rig.copies(web)).toEqual({ b: 4 });
  });

  test('keeps replicas off the cluster where they failed, until the workload is edited', async () => {
    const rig = await running({ ...on('a', 'b'), ...evenly }, onFailure());
    await rig.report('a', false);
    await rig.pass(300);
    await rig.report('a', {});
    expect(await rig.copies(web)).toEqual({ b: 4 });
    await rig.edit(web, setImage('app:2'));
    expect(await rig.copies(web)).toEqual({ a: 2, b: 2 });
  });

  test('with Never leaves the old copy until it is let go', async () => {
    const rig = await running(inOrder('a', 'b'), onFailure({ purgeMode: 'Never' }));
    await rig.report('a', false);
    await rig.pass(900);
    await rig.report('a', {});
    expect([await rig.copies(web), (await rig.evicting(web)).reason]).toEqual([{ a: 4, b: 4 }, 'DeletionSuppressed']);
    await rig.edit(make.bindingOf(web), ({ spec }) => (spec.gracefulEvictionTasks[0].suppressDeletion = false));
    expect(await rig.copies(web)).toEqual({ b: 4 });
  });

  test('of a change that is broken everywhere can be mended by the next', async () => {
    const rig = await running(inOrder('a', 'b'), onFailure());
    await rig.edit(web, setImage('app:broken'));
    await rig.pass(900);
    await rig.edit(web, setImage('app:2'));
    expect([await rig.copies(web, imageOf), await rig.evicting(web)]).toEqual([{ a: 'app:2' }, undefined]);
  });
});

describe('the fleet', () => {
  const many = [...'123456'].map((n) => deployment('shop', `web${n}`, 1));
  async function crowded(settings, names) {
    const rig = await startRig(settings, names);
    await rig.create(...many, ...many.map((one, n) => policy(one.metadata.name, one, inOrder('ab'[n % 2], 'c'))));
    const moved = async () => (await Promise.all(many.map((one) => rig.copies(one)))).filter(({ c }) => c).length;
    return { rig, moved };
  }

  test('has one rate, whichever cluster they leave', async () => {
    const { rig, moved } = await crowded({ resourceEvictionRate: 0.1 });
    for (const name of 'ab') await rig.taint(name, outage);
    const counts = [await moved()];
    for (const seconds of [9, 1, 20, 20]) counts.push(await rig.pass(seconds).then(moved));
    expect(counts).toEqual([1, 1, 2, 4, 6]);
  });

  test('moves nothing at a rate of 0', async () => {
    const { rig, moved } = await crowded({ resourceEvictionRate: 0 });
    await rig.taint('a', outage);
    await rig.pass(60);
    expect([await moved(), (await rig.evicting(many[0])).reason]).toEqual([0, 'RateLimited']);
  });

  test('evicts nothing while most clusters look down, nor as they come back one by one', async () => {
    const { rig, moved } = await crowded();
    await rig.create(taintPolicy);
    for (const isReady of [true, false]) for (const name of 'ab') await rig.answer(name, false, isReady);
    await rig.pass(900);
    expect([await moved(), (await rig.evicting(many[0])).reason]).toEqual([0, 'MostClustersDown']);
    for (const isReady of [false, true]) {
      for (const name of 'ab') await rig.answer(name, true, isReady).then(() => rig.pass(10));
    }
    expect([await moved(), await rig.evicting(many[0])]).toEqual([0, undefined]);
  });

  test('evicts from what is still down once most are up', async () => {
    const { rig, moved } = await crowded();
    await rig.create(taintPolicy);
    for (const isReady of [true, false]) for (const name of 'ab') await rig.answer(name, false, isReady);
    await rig.answer('a', true);
    await rig.pass(10);
    expect(await moved()).toBe(3);
  });
});

describe('replicas that find no node', () => {
  const stuck = (rig, readyReplicas, replicas) =>
    rig.report('a', { readyReplicas, unschedulable: [{ since: timestamp(rig.clock.now()), replicas }] });
  const aggregated = { replicaScheduling: { replicaDivisionPreference: 'Aggregated' } };

  test.each([
    ['Aggregated', aggregated, { a: 4 }, 1, { a: 1, b: 3 }],
    ['dynamic weight', byRoom, { a: 2, b: 2 }, 1, { a: 1, b: 3 }],
    ['dynamic weight, all of them', byRoom, { a: 2, b: 2 }, 0, { b: 4 }],
    ['static weight', evenly, { a: 2, b: 2 }, 1, { a: 2, b: 2 }],
  ])('under %s', async (_, strategy, before, ready, after) => {
    const rig = await running({ ...on('a', 'b'), ...strategy });
    await stuck(rig, ready, before.a - ready);
    await rig.pass(298);
    expect(await rig.copies(web)).toEqual(before);
    await rig.pass(120);
    expect(await rig.copies(web)).toEqual(after);
  });

  test('stay, and say so, until there is room, and then as many move as fit', async () => {
    const rig = await startRig();
    const resize = (pods) =>
      rig.edit(make.cluster('b'), ({ status }) => (status.resourceSummary.allocatable.pods = pods));
    await resize(0);
    await rig.create(web, policy('web', web, { ...on('a', 'b'), ...aggregated }));
    await stuck(rig, 1, 3);
    await rig.pass(300);
    expect([await rig.copies(web), (await rig.evicting(web)).reason]).toEqual([{ a: 4 }, 'NoReplacement']);
    await resize(2);
    expect(await rig.copies(web)).toEqual({ a: 2, b: 2 });
  });
});

describe('failback', () => {
  const overflowing = {
    clusterAffinities: [
      { affinityName: 'a', clusterNames: ['a'], overflowAffinities: [{ affinityName: 'b', clusterNames: ['b'] }] },
    ],
    ...byRoom,
  };

  test.each([
    ['ordered affinities', inOrder('a', 'b'), { a: 4 }],
    ['an overflow', overflowing, { a: 4 }],
    ['static weights', { ...on('a', 'b'), ...evenly }, { a: 2, b: 2 }],
    ['dynamic weight', { ...on('a', 'b'), ...byRoom }, { a: 2, b: 2 }],
    ['Duplicated', on('a', 'b'), { a: 4, b: 4 }],
  ])('under %s waits out a flapping cluster, and starts the new copy first', async (_, placement, home) => {
    const rig = await startRig();
    await rig.create(web, failingBack(policy('web', web, placement)));
    await rig.taint('a', outage);
    await rig.report('a', false);
    for (const flap of [() => rig.taint('a', outage), () => rig.answer('a', false, true)]) {
      await rig.taint('a');
      await rig.pass(200);
      await flap();
    }
    await rig.answer('a', true);
    await rig.restart();
    await rig.pass(298);
    expect([await rig.copies(web), (await rig.evicting(web)).reason]).toEqual([{ b: 4 }, 'AwaitingFailback']);
    await rig.pass(302);
    expect(await rig.copies(web)).toEqual({ a: home.a, b: 4 });
    await rig.report('a', {});
    expect([await rig.copies(web), await rig.evicting(web)]).toEqual([home, undefined]);
  });

  test('is called off if the workload does not start there, and is tried ever more rarely until an edit', async () => {
    const rig = await startRig({ gracefulEvictionTimeout: 60_000 });
    await rig.create(web, failingBack(policy('web', web, inOrder('a', 'b')), '1m'));
    await rig.taint('a', outage);
    await rig.report('a', false);
    await rig.taint('a');
    const tries = [];
    for (let minute = 1; minute <= 11; minute++) {
      await rig.pass(60);
      const { a, b } = await rig.copies(web);
      if (a) tries.push(minute);
      expect(b).toBe(4);
    }
    expect(tries).toEqual([1, 3, 6, 11]);
    await rig.pass(120);
    await rig.report('a', {});
    await rig.edit(web, setImage('app:2'));
    expect(await rig.copies(web)).toEqual({ a: 4 });
  });

  test('does not stop a workload that runs Directly, to try a cluster where it has failed', async () => {
    const rig = await startRig();
    await rig.create(
      web,
      failingBack(policy('web', web, inOrder('a', 'b'), onFailure({ purgeMode: 'Directly' })), '1m'),
    );
    await rig.report('a', false);
    await rig.pass(60);
    const revision = await rig.revision();
    await rig.pass(900);
    expect([await rig.copies(web), await rig.revision()]).toEqual([{ b: 4 }, revision]);
  });

  test('brings home what never was there', async () => {
    const rig = await startRig();
    await rig.taint('a', outage);
    await rig.create(web, failingBack(policy('web', web, inOrder('a', 'b'))));
    await rig.taint('a');
    await rig.pass(300);
    expect(await rig.copies(web)).toEqual({ a: 4 });
  });

  test('is not done unasked, and a bad delay is refused', async () => {
    const rig = await running(inOrder('a', 'b'));
    await rig.taint('a', outage);
    await rig.taint('a');
    await rig.pass(900);
    expect(await rig.copies(web)).toEqual({ b: 4 });
    await expect(rig.create(failingBack(policy('other', web, {}), '5 minutes'))).rejects.toThrow('must be a duration');
  });
});

describe('a WorkloadRebalancer', () => {
  const rebalancer = (spec) => ({
    apiVersion: 'apps.karmada.io/v1alpha1',
    kind: 'WorkloadRebalancer',
    metadata: { name: 'home' },
    spec,
  });
  const absent = make.referenceTo(deployment('shop', 'absent'));

  test('moves what is added to it later, reports on each, and goes after its time', async () => {
    const rig = await running(inOrder('a', 'b'));
    await rig.create(rebalancer({ workloads: [absent], ttlSecondsAfterFinished: 60 }));
    await rig.pass(10);
    await rig.taint('a', outage);
    await rig.taint('a');
    await rig.report('a', false);
    await rig.edit(rebalancer(), ({ spec }) => spec.workloads.unshift(make.referenceTo(web)));
    expect([await rig.copies(web), (await rig.get(rebalancer())).status]).toEqual([
      { a: 4, b: 4 },
      {
        observedGeneration: 2,
        finishTime: '2026-01-01T00:00:10Z',
        observedWorkloads: [
          { workload: absent, result: 'Failed', reason: 'ReferencedBindingNotFound' },
          { workload: make.referenceTo(web), result: 'Successful' },
        ],
      },
    ]);
    await rig.report('a', {});
    await rig.pass(59);
    expect([await rig.copies(web), Boolean(await rig.get(rebalancer()))]).toEqual([{ a: 4 }, true]);
    await rig.pass(1);
    expect(await rig.get(rebalancer())).toBeUndefined();
  });

  test('does not run two copies of what fails over Directly', async () => {
    const rig = await running(inOrder('a', 'b'), { failover: { cluster: { purgeMode: 'Directly' } } });
    await rig.taint('a', outage);
    await rig.taint('a');
    await rig.answer('b', false, true);
    await rig.create(rebalancer({ workloads: [make.referenceTo(web)] }));
    expect(await rig.copies(web)).toEqual({ b: 4 });
    await rig.answer('b', true);
    expect(await rig.copies(web)).toEqual({ a: 4 });
  });
});
