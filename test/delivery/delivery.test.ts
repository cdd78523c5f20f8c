import { describe, expect, test } from 'vitest';
import * as make from '../support/objects.ts';
import { deliveryOf, failure } from './rig.ts';

const { conditionIn } = make;
const map = make.configMap('default', 'settings', { mode: 'ours', size: '1' });
const [quiet, oneWrite] = [{ writes: 0 }, { writes: 1 }];

async function delivered(manifest) {
  const rig = await deliveryOf(manifest);
  rig.send(manifest);
  expect(await rig.reconcile()).toEqual(oneWrite);
  return rig;
}

test('a write whose report could not be stored is not made again', async () => {
  const rig = await delivered(map);
  rig.send({ ...map, data: { mode: 'new' } });
  rig.sinkError = failure('Conflict');
  expect(await rig.reconcile()).toEqual({ error: 'Conflict', writes: 1 });
  rig.sinkError = undefined;
  expect([await rig.reconcile(), conditionIn(rig.work, 'Applied').observedGeneration]).toEqual([quiet, 2]);
});

describe('while the interpreter is down', () => {
  const down = { error: 'ServiceUnavailable', writes: 0 };

  test('a report stands for a moment, is then Unknown, and blames no member', async () => {
    const rig = await delivered(map);
    const { status } = rig.work;
    rig.interpreterError = failure('ServiceUnavailable');
    expect([await rig.reconcile(), rig.work.status]).toEqual([down, status]);
    rig.skippedMs = 15_000;
    expect(await rig.reconcile()).toEqual(down);
    expect(rig.report()).toMatchObject({ health: 'Unknown', stale: { awaitsInterpreter: true } });
    expect([rig.work.status.conditions, rig.events]).toEqual([status.conditions, ['SyncSucceed']]);
    rig.interpreterError = undefined;
    expect([await rig.reconcile(), rig.work.status]).toEqual([quiet, status]);
  });

  test('a new copy is written once, and an edit waits', async () => {
    const rig = await deliveryOf(map);
    rig.interpreterError = failure('ServiceUnavailable');
    rig.send(map);
    expect([await rig.reconcile(), await rig.reconcile()]).toEqual([{ ...down, writes: 1 }, down]);
    rig.send({ ...map, data: { mode: 'new' } });
    expect(await rig.reconcile()).toEqual(down);
    expect([conditionIn(rig.work, 'Applied'), rig.work.status.applyErrors]).toMatchObject([
      { status: 'True', observedGeneration: 1 },
      undefined,
    ]);
    rig.interpreterError = undefined;
    expect([await rig.reconcile(), rig.report().health]).toEqual([oneWrite, 'Healthy']);
  });
});

test("a script's error is not taken for the member's", async () => {
  const rig = await delivered(map);
  rig.interpreterError = failure('Invalid');
  rig.send({ ...map, data: {} });
  expect([await rig.reconcile(), rig.work.status.applyErrors[0].reason]).toEqual([
    { error: 'Invalid', writes: 0 },
    'RuleFailed',
  ]);
});

test('drift that is only reported is named, comes and goes, and ends with the next manifest', async () => {
  const reporting = make.withMetadata(map, { annotations: { 'flotilla.dev/drift': 'report' } });
  const rig = await delivered(reporting);
  const drifted = async () => [await rig.reconcile(), conditionIn(rig.work, 'Drifted').message];
  const clean = [quiet, 'The copy is as it was delivered'];
  await rig.editAs('injector', { data: { injected: 'yes' } });
  expect(await drifted()).toEqual(clean);
  await rig.editAs('kubectl-edit', { data: { mode: 'hotfix', size: null } });
  expect(await drifted()).toEqual([
    quiet,
    'Changed on the member, and not put back: data.mode (by kubectl-edit), data.size',
  ]);
  await rig.editAs('kubectl-edit', { data: map.data });
  expect(await drifted()).toEqual(clean);
  await rig.server.remove(map);
  expect(await drifted()).toEqual([quiet, 'Deleted on the member, and not created again']);
  expect(rig.events).toEqual(['SyncSucceed', 'FieldsChanged', 'CopyDeleted']);

  rig.send(map);
  expect([await rig.reconcile(), conditionIn(rig.work, 'Drifted')]).toEqual([oneWrite, undefined]);
});

test('an ignored field keeps a change, while the rest is repaired', async () => {
  const rig = await delivered(make.withMetadata(map, { annotations: { 'flotilla.dev/drift-ignore': 'data.mode' } }));
  await rig.editAs('kubectl-edit', { data: { mode: 'hotfix' } });
  expect(await rig.reconcile()).toEqual(quiet);
  await rig.editAs('kubectl-edit', { data: { size: '2' } });
  expect([await rig.reconcile(), await rig.reconcile()]).toEqual([oneWrite, quiet]);
  expect((await rig.server.get(map)).data).toEqual({ mode: 'hotfix', size: '1' });
});

test('the label retain-replicas works for a kind other than Deployment', async () => {
  const labels = { 'resourcetemplate.karmada.io/retain-replicas': 'true' };
  const rig = await delivered({
    ...make.withMetadata(make.deployment('default', 'db', 1), { labels }),
    kind: 'StatefulSet',
  });
  await rig.editAs('kubectl', { spec: { replicas: 5 } });
  expect([await rig.reconcile(), rig.report().scaledByMember]).toEqual([quiet, true]);
});

test('a Job that finishes and is cleaned up between two reconciles is not created again', async () => {
  const job = make.job('default', 'once');
  const rig = await delivered(job);
  expect(await rig.reconcile()).toEqual(quiet);
  const status = { succeeded: 1, conditions: [{ type: 'Complete', status: 'True' }] };
  await rig.editAs('kube-controller-manager', { status }, '/status');
  await rig.server.remove(job);
  expect([await rig.reconcile(), rig.report()]).toMatchObject([quiet, { status, run: { finished: true } }]);
  rig.send(make.withMetadata(job, { labels: { edited: 'yes' } }));
  expect(await rig.reconcile()).toEqual(quiet);
});

test.each(['report', 'repair'])(
  'with drift set to %s, a lagging cache neither stops an edit nor speaks for it',
  async (drift) => {
    const annotations = { 'flotilla.dev/drift': drift };
    const [first, second, third] = [1, 2, 3].map((replicas) =>
      make.withMetadata(make.deployment('default', 'web', replicas), { annotations }),
    );
    const rig = await delivered(first);
    await rig.editAs('controller', { status: { replicas: 1 } }, '/status');
    await rig.lag();
    for (const [index, manifest] of [second, third].entries()) {
      rig.send(manifest);
      expect((await rig.reconcile()).error).toBeUndefined();
      expect((await rig.server.get(manifest)).spec.replicas).toBe(manifest.spec.replicas);
      expect([rig.report().status.generation, rig.report().drifted]).toEqual([index + 2, undefined]);
    }
  },
);
