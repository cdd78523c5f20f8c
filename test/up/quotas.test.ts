// What clients see of quotas. The decisions themselves are tested in test/moves.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { pathTo } from '../support/api.ts';
import { useDemo } from '../support/demo-fixture.ts';
import { temporaryDirectory, up } from '../support/flotilla.ts';
import { sharesIn } from '../support/grpc.ts';
import * as make from '../support/objects.ts';

const { bindingOf, deployment, on, policy, quota } = make;
const demo = useDemo();

function fileOf(...objects) {
  const { path, remove } = temporaryDirectory();
  onTestFinished(remove);
  writeFileSync(join(path, 'objects.yaml'), objects.map((one) => JSON.stringify(one)).join('\n---\n'));
  return join(path, 'objects.yaml');
}

const submitted = (name, replicas, cpu, more) => {
  const template = deployment(demo.ns, name);
  const spec = { resource: make.referenceTo(template), replicas, replicaRequirements: { resourceRequest: { cpu } } };
  return { ...bindingOf(template), spec: { ...spec, ...more } };
};

test('explain, plan and the events name the quota, and by how much it would be passed', async () => {
  const [{ control, ns, run }, web] = [demo, deployment(demo.ns, 'web', 2, { cpu: '1' })];
  const larger = deployment(ns, 'web', 2, { cpu: '2' });
  await control.create(quota(ns, 'team', { cpu: '3' }), web, policy('web', web, on('member1')));
  await demo.placed(web).toEqual({ member1: 2 });
  const refusal = `FederatedResourceQuota(${ns}/team) exceeded for resource cpu: requested sum 4, limit 3.`;
  expect((await run('plan', '-f', fileOf(larger)))[1]).toContain(refusal);

  await control.patch(web, larger);
  await demo.events(web).toMatchObject({ ScheduleBindingFailed: expect.stringContaining(refusal) });
  const { findings } = await control.call('GET', `/admin/v1/explain?kind=deploy&namespace=${ns}&name=web`);
  expect(findings).toMatchObject([
    {
      reason: 'QuotaExceeded',
      message: expect.stringContaining('team by 1 cpu: it needs 2 more, and 2 of 3 are in use'),
    },
  ]);
  expect((await run('explain', 'frq/team', '-n', ns))[1]).toMatch(/cpu +2 +3 +yes[^]*web.* cpu +2 +1/);
  const metrics = (await control.raw('GET', '/metrics')).text;
  expect(metrics).toContain(`flotilla_quota_limit{namespace="${ns}",quota="team",resource="cpu"} 3`);
  expect(metrics).toContain(`flotilla_quota_refused_bindings{namespace="${ns}",quota="team",resource="cpu"} 1`);
});

test('bindings that are submitted at once never share headroom, and a larger one waits for room', async () => {
  const { control, ns, schedule } = demo;
  await control.create(quota(ns, 'team', { cpu: '3' }));
  const submit = (name, cpu) => schedule({ binding: submitted(name, 1, cpu, { placement: on('member1') }) });
  const names = ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h'];
  const reasons = (await Promise.all(names.map((name) => submit(name, '1')))).map(({ reason }) => reason);
  expect(reasons.toSorted()).toEqual([...Array(5).fill('QuotaExceeded'), ...Array(3).fill('Success')]);

  const placed = names[reasons.indexOf('Success')];
  const response = await submit(placed, '2');
  expect([response.reason, sharesIn(response)]).toEqual(['QuotaExceeded', { member1: 1 }]);
  await control.remove(quota(ns, 'team'));
  const sizeIn = ({ spec }) => [spec.replicaRequirements.resourceRequest.cpu, spec.pendingResize];
  await demo.read(submitted(placed), sizeIn).toEqual(['2', undefined]);
});

test('clients that write shares themselves are refused beyond the quota', async () => {
  const { control, ns } = demo;
  await control.create(quota(ns, 'team', { cpu: '3' }));
  const placedByHand = (name) => submitted(name, 1, '1', { clusters: [{ name: 'member1', replicas: 1 }] });
  const outcomes = await Promise.allSettled(
    ['a', 'b', 'c', 'd', 'e'].map((name) => control.create(placedByHand(name))),
  );
  const refusals = outcomes.flatMap(({ reason }) => reason?.message ?? []);
  expect(refusals).toEqual(Array(2).fill(expect.stringContaining('requested sum 4, limit 3')));
});

test('a key that is not enforced gets a warning', async () => {
  const team = quota(demo.ns, 'team', { 'requests.cpu': '3', secrets: 5 });
  const { headers } = await demo.control.raw(
    'POST',
    pathTo({ ...team, metadata: { namespace: demo.ns } }),
    JSON.stringify(team),
  );
  expect(headers.warning).toMatch(/^299 - "spec.overall\[secrets\] is not counted across the fleet[^"]*"$/);
});

test('with enforcement off, plan agrees', async () => {
  const directory = temporaryDirectory();
  onTestFinished(directory.remove);
  const plane = await up(directory.path, ['--enforce-quotas=false']);
  onTestFinished(() => plane.stop());
  const web = deployment('default', 'web', 2, { cpu: '1' });
  const objects = [
    make.cluster('a', { syncMode: 'Push' }),
    quota('default', 'team', { cpu: '1' }),
    policy('web', web, {}),
    web,
  ];
  expect(await plane.run('plan', '-f', fileOf(...objects))).toEqual([
    0,
    expect.stringContaining('2 replicas would start'),
  ]);
});
