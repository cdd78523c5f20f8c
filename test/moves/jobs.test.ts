import { manifestsOf } from '@flotilla/kinds/work';
import { describe, expect, test } from 'vitest';
import * as make from '../support/objects.ts';
import { startRig } from './rig.ts';

const { byRoom, conditionIn, evenly, inOrder, on, policy } = make;
const outage = { key: 'example.com/outage', effect: 'NoExecute' };
const ended = (type, counts) => ({ ...counts, conditions: [{ type, status: 'True' }] });
const complete = (succeeded) => ended('Complete', { succeeded });
const batch = make.job('shop', 'batch');
const rule = policy('batch', batch);
const rebalancer = {
  apiVersion: 'apps.karmada.io/v1alpha1',
  kind: 'WorkloadRebalancer',
  metadata: { name: 'again' },
  spec: { workloads: [make.referenceTo(batch)] },
};

async function running(spec, placement, policySpec) {
  const rig = await startRig();
  await rig.create(make.job('shop', 'batch', spec), policy('batch', batch, placement, policySpec));
  const each = (read) => rig.copies(batch, (_, work) => manifestsOf(work).map(read));
  return {
    ...rig,
    each,
    /** Each Job on each cluster, as `completions by parallelism`. */
    parts: () => each(({ spec }) => `${spec.completions} by ${spec.parallelism}`),
    place: (placement) => rig.edit(rule, ({ spec }) => (spec.placement = placement)),
    async progress() {
      const job = await rig.get(batch);
      return [['Complete', 'Failed'].find((type) => conditionIn(job, type)) ?? 'Running', job.status?.succeeded ?? 0];
    },
  };
}

/** As the executor and the garbage collector would, with nothing asked of the binding service. */
async function unjoin(rig, name) {
  const work = (await rig.copies(batch, (_, work) => work))[name];
  await rig.edit(make.cluster(name), ({ metadata }) => (metadata.finalizers = undefined));
  await rig.remove(make.cluster(name));
  if (!(await rig.get(work))) return;
  await rig.edit(work, ({ metadata }) => (metadata.finalizers = undefined));
  if (await rig.get(work)) await rig.remove(work);
}

const removeWork = async (rig, name) => rig.remove((await rig.copies(batch, (_, work) => work))[name]);

describe.each([
  ['completed', complete(1), ['Complete', 1]],
  ['failed', ended('Failed', { failed: 7 }), ['Failed', 0]],
])('a Job that has %s does not run again', (_, status, progress) => {
  const stays = { a: ['1 by 1'] };
  test.each([
    ['on a taint', (rig) => rig.taint('a', outage), stays],
    ['on an edit of its policy', (rig) => rig.place(on('b', 'c')), stays],
    ['on a rebalance', (rig) => rig.place(inOrder('b', 'a')).then(() => rig.create(rebalancer)), stays],
    ['on an edit of its own', (rig) => rig.edit(batch, ({ spec }) => (spec.parallelism = 3)), stays],
    ['when its cluster is removed', (rig) => unjoin(rig, 'a'), {}],
    ['when its Work is deleted', (rig) => removeWork(rig, 'a'), {}],
    ['when its binding is deleted', (rig) => rig.remove(make.bindingOf(batch)), {}],
  ])('%s', async (_, disturb, parts) => {
    const failover = { application: { decisionConditions: { tolerationSeconds: 0 }, purgeMode: 'Directly' } };
    const rig = await running({}, inOrder('a', 'b'), { propagateDeps: true, failover });
    await rig.reportJobs('a', status);
    await disturb(rig);
    await rig.pass(10);
    expect([await rig.parts(), await rig.progress(), await rig.evicting(batch)]).toEqual([parts, progress, undefined]);
    const binding = await rig.binding(batch);
    expect(binding.spec.clusters?.map(({ name }) => name) ?? []).toEqual(Object.keys(parts));
    expect(['Scheduled', 'FullyApplied'].map((type) => conditionIn(binding, type).status)).toEqual(['True', 'True']);

    const revision = await rig.revision();
    await rig.restart();
    await rig.pass(10);
    expect(await rig.revision()).toBe(revision);
  });
});

test('a Job that has not finished fails over', async () => {
  const rig = await running({}, inOrder('a', 'b'));
  await rig.taint('a', outage);
  expect([await rig.parts(), await rig.evicting(batch)]).toEqual([{ b: ['1 by 1'] }, undefined]);
  await rig.reportJobs('b', complete(1));
  expect(await rig.progress()).toEqual(['Complete', 1]);
});

test('a duplicated Job is not run again by the cluster that replaces one where it has finished', async () => {
  const rig = await running({}, { spreadConstraints: [{ spreadByField: 'cluster', minGroups: 2, maxGroups: 2 }] });
  await rig.reportJobs('a', complete(1));
  await rig.taint('a', outage);
  expect([await rig.parts(), await rig.progress()]).toEqual([{ b: ['1 by 1'] }, ['Running', 1]]);
  await rig.reportJobs('b', complete(1));
  expect(await rig.progress()).toEqual(['Complete', 2]);
});

describe('a divided Job', () => {
  const divided = (more, policySpec) =>
    running({ completions: 8, parallelism: 4, ...more }, { ...on('a', 'b'), ...evenly }, policySpec);
  const losses = [
    ['a taint', (rig) => rig.taint('a', outage)],
    ['an edit of its policy', (rig) => rig.place({ ...on('b'), ...evenly })],
    ['an edit that no longer divides it', (rig) => rig.place(on('b'))],
    ["the cluster's removal", (rig) => unjoin(rig, 'a')],
  ];

  test.each(losses)('runs just what was left on a cluster that it loses by %s', async (_, lose) => {
    const rig = await divided();
    await rig.reportJobs('a', { succeeded: 1, active: 2 });
    await lose(rig);
    expect([await rig.parts(), await rig.evicting(batch)]).toEqual([{ b: ['4 by 2', '3 by 2'] }, undefined]);
    await rig.reportJobs('b', complete(4), { succeeded: 1 });
    expect([await rig.parts(), await rig.progress()]).toEqual([{ b: ['4 by 2', '3 by 4'] }, ['Running', 6]]);
    const [{ status }] = (await rig.binding(batch)).status.aggregatedStatus;
    expect([status.succeeded, status.conditions]).toEqual([5, undefined]);
    await rig.reportJobs('b', complete(4), complete(3));
    expect(await rig.progress()).toEqual(['Complete', 8]);
    expect((await rig.get(batch)).status.active).toBe(0);
  });

  test.each(losses)('does not repeat the finished share of a cluster that it loses by %s', async (_, lose) => {
    const rig = await divided();
    await rig.reportJobs('a', complete(4));
    await lose(rig);
    expect([await rig.parts(), await rig.progress()]).toEqual([{ b: ['4 by 4'] }, ['Running', 4]]);
    await rig.reportJobs('b', complete(4));
    expect(await rig.progress()).toEqual(['Complete', 8]);
  });

  test('runs just what was left on a cluster that it returns to while it is being stopped there', async () => {
    const rig = await running({ completions: 8, parallelism: 4 }, { ...on('a'), ...evenly });
    await rig.reportJobs('a', { succeeded: 3 });
    await rig.stall('Job');
    for (const cluster of ['b', 'a']) await rig.place({ ...on(cluster), ...evenly });
    await rig.stall();
    expect(await rig.parts()).toEqual({ a: ['5 by 4'] });
  });

  test('is not Complete when the cluster that remains has finished its own share', async () => {
    const rig = await divided();
    await rig.reportJobs('b', complete(4));
    await rig.answer('a', false);
    await rig.taint('a', outage);
    expect([(await rig.parts()).b, await rig.progress()]).toEqual([
      ['4 by 2', '4 by 4'],
      ['Running', 4],
    ]);
  });

  test('is not Complete while no cluster fits, and goes on from where it was', async () => {
    const rig = await divided();
    await rig.reportJobs('a', complete(4));
    await rig.reportJobs('b', { succeeded: 1 });
    await rig.place({ ...on('nowhere'), ...evenly });
    expect([await rig.parts(), await rig.progress()]).toEqual([{}, ['Running', 5]]);
    await rig.place({ ...on('c'), ...evenly });
    expect(await rig.parts()).toEqual({ c: ['3 by 4'] });
  });

  test('takes edits in all its parts, which have names that a member accepts', async () => {
    const rig = await divided({ suspend: true });
    await rig.place({ ...on('b'), ...evenly });
    await rig.edit(batch, ({ spec }) => (spec.suspend = false));
    expect((await rig.each(({ metadata, spec }) => [metadata.name, spec.suspend])).b).toEqual([
      ['batch', false],
      [expect.stringMatching(/^batch-[0-9a-f]{6}$/), false],
    ]);
  });

  test('keeps its counts when it gains a cluster, is rebalanced, or is paused with no parallelism', async () => {
    const rig = await divided();
    await rig.place({ ...on('a', 'b', 'c'), ...evenly });
    await rig.create(rebalancer);
    expect(await rig.each(({ spec }) => spec.completions)).toEqual({ a: [4], b: [4] });
    const binding = await rig.binding(batch);
    expect([binding.spec.gracefulEvictionTasks, conditionIn(binding, 'FullyApplied').status]).toEqual([
      undefined,
      'True',
    ]);
    await rig.edit(batch, ({ spec }) => (spec.parallelism = 0));
    expect(await rig.parts()).toEqual({ a: ['4 by 0'], b: ['4 by 0'] });
  });

  test('keeps a running share while the manifest for its new cluster cannot be made', async () => {
    const rig = await divided();
    await rig.create(make.override('bad', batch, make.replacing('/spec/no/such', 1, { clusterNames: ['c'] })));
    await rig.place({ ...on('b', 'c'), ...evenly });
    expect(await rig.parts()).toEqual({ a: ['4 by 2'], b: ['4 by 2'] });
    await rig.remove(make.override('bad', batch));
    expect(await rig.parts()).toEqual({ b: ['4 by 1', '2 by 1'], c: ['2 by 2'] });
  });

  test('cannot be given another count of completions, as on a cluster', async () => {
    const rig = await divided();
    await expect(rig.edit(batch, ({ spec }) => (spec.completions = 12))).rejects.toThrow('field is immutable');
  });

  test('runs what is left over when a member completes a smaller count than it was sent', async () => {
    const rig = await divided();
    await rig.reportJobs('a', complete(4));
    await rig.reportJobs('b', complete(2));
    expect([await rig.each(({ spec }) => spec.completions), await rig.progress()]).toEqual([
      { a: [4, 1], b: [4, 1] },
      ['Running', 6],
    ]);
  });

  test('of no completions is run, and so completes', async () => {
    const rig = await divided({ completions: 0 });
    expect(Object.keys(await rig.parts())).toEqual(['a', 'b']);
  });

  test('fails when a later part does', async () => {
    const rig = await divided();
    await rig.taint('a', outage);
    await rig.reportJobs('b', complete(4), ended('Failed', { failed: 7 }));
    const [{ health }] = (await rig.binding(batch)).status.aggregatedStatus;
    expect([await rig.progress(), health]).toEqual([['Failed', 4], 'Unhealthy']);
  });

  test('whose binding has no record, as after an upgrade, keeps its Works as they are', async () => {
    const rig = await divided();
    await rig.create(make.override('fewer', batch, make.replacing('/spec/completions', 2, { clusterNames: ['a'] })));
    const [works, { status }] = [await rig.copies(batch, (_, work) => work), await rig.binding(batch)];
    await rig.edit(make.bindingOf(batch), ({ status }) => (status.job = undefined));
    await rig.restart();
    await rig.pass(10);
    expect([await rig.copies(batch, (_, work) => work), (await rig.binding(batch)).status]).toEqual([works, status]);
  });
});

describe('an Indexed Job', () => {
  const indexed = (placement, parallelism = 4) =>
    running({ completions: parallelism, parallelism, completionMode: 'Indexed' }, { ...on('a', 'b'), ...placement });

  test.each([
    ['evenly', evenly],
    ['by room', byRoom],
  ])('goes whole to one cluster when it is to be divided %s', async (_, placement) => {
    const rig = await indexed(placement);
    expect(await rig.parts()).toEqual({ a: ['4 by 4'] });
  });

  test('says so when only several clusters together have room', async () => {
    const rig = await indexed(byRoom, 150);
    expect([await rig.parts(), conditionIn(await rig.binding(batch), 'Scheduled').message]).toEqual([
      {},
      'No cluster has room for all 150 replicas, which cannot be divided.',
    ]);
  });

  test('moves while it has completed no index', async () => {
    const rig = await indexed(evenly);
    await rig.reportJobs('a', { active: 4 });
    await rig.taint('a', outage);
    expect(await rig.parts()).toEqual({ b: ['4 by 4'] });
  });

  test('stays once it has completed one, says why, and still takes edits', async () => {
    const rig = await indexed(evenly);
    await rig.reportJobs('a', { succeeded: 1 });
    await rig.taint('a', outage);
    await rig.place({ ...on('b'), ...evenly });
    await rig.edit(batch, ({ spec }) => (spec.completions = spec.parallelism = 6));
    expect([await rig.parts(), (await rig.evicting(batch)).reason]).toEqual([{ a: ['6 by 6'] }, 'AwaitingJob']);
    await rig.reportJobs('a', complete(6));
    expect([await rig.progress(), await rig.evicting(batch)]).toEqual([['Complete', 6], undefined]);
  });

  test('that is duplicated runs whole on each cluster, also on one that replaces another', async () => {
    const rig = await indexed({});
    await rig.reportJobs('a', { succeeded: 1 });
    await rig.place(on('a', 'c'));
    expect(await rig.parts()).toEqual({ a: ['4 by 4'], c: ['4 by 4'] });
  });

  test('fails if its cluster is removed after it has completed an index', async () => {
    const rig = await indexed(evenly);
    await rig.reportJobs('a', { succeeded: 1 });
    await unjoin(rig, 'a');
    expect([await rig.parts(), await rig.progress()]).toEqual([{}, ['Failed', 1]]);
  });
});
