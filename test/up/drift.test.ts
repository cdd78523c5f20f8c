// What the commands say of changes that were made on a member.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pathTo } from '../support/api.ts';
import { autoscalerFor } from '../support/autoscalers.ts';
import { useDemo } from '../support/demo-fixture.ts';
import * as make from '../support/objects.ts';

const demo = useDemo();

test("explain and plan show a policy's reported drift, and replicas that the member sets", async () => {
  const labels = { 'resourcetemplate.karmada.io/retain-replicas': 'true' };
  const web = (replicas) => make.withMetadata(make.deployment(demo.ns, 'web', replicas), { labels });
  const annotations = { 'flotilla.dev/drift': 'report' };
  await demo.control.create(web(1), make.withMetadata(make.policy('web', web(), make.on('member1')), { annotations }));
  await demo.placed(web()).toEqual({ member1: 1 });
  const change = { spec: { replicas: 4, minReadySeconds: 5 } };
  await demo.members.member1.call(
    'PATCH',
    `${pathTo(web())}?fieldManager=kubectl-edit`,
    change,
    'application/merge-patch+json',
  );
  await demo.read(web(), ({ status }) => status?.readyReplicas).toBe(4);

  const [, explained] = await demo.run('explain', 'deployment/web', '-n', demo.ns);
  expect(explained).toMatch(
    /Healthy[^]*only reported: spec.minReadySeconds \(by kubectl-edit\)[^]*are set there[^]*4\/4/,
  );

  const file = join(demo.dataDir, 'web.json');
  writeFileSync(file, JSON.stringify(web(2)));
  expect(JSON.parse((await demo.run('plan', '-f', file, '-o', 'json'))[1])).toMatchObject({
    workloads: [],
    notes: [
      expect.stringContaining('Its replicas on member1 are set there, so the new count has no effect.'),
      expect.stringContaining('Changes made on member1 would be undone: spec.minReadySeconds (by kubectl-edit).'),
    ],
  });
});

test("explain and plan say whether a template follows its members' autoscalers", async () => {
  const db = (replicas) => ({ ...make.deployment(demo.ns, 'db', replicas), kind: 'StatefulSet' });
  const [hpa, both] = [autoscalerFor(db(), 1, 10), make.on('member1', 'member2')];
  const hpaPolicy = make.policy('hpa', hpa, make.on('member1'));
  const explained = () => expect.poll(async () => (await demo.run('explain', 'statefulset/db', '-n', demo.ns))[1]);
  await demo.control.create(db(4), make.policy('db', db(), { ...both, ...make.evenly }), hpa, hpaPolicy);
  await demo.placed(db()).toEqual({ member1: 2, member2: 2 });
  await explained().toContain('no autoscaler has been delivered to member2');

  await demo.members.member1.patch(db(), { spec: { replicas: 6 } });
  await demo.control.patch(hpaPolicy, { spec: { placement: both } });
  await explained().toContain('member1 has 6 for a share of 4, member2 has 2 for a share of 4');

  const file = join(demo.dataDir, 'db.json');
  writeFileSync(file, JSON.stringify(db(4)));
  expect((await demo.run('plan', '-f', file))[1]).toContain('4 would be set back to their sum');
});

test('a policy with a setting that is misspelt is refused', async () => {
  const annotations = { 'flotilla.dev/on-immutable-change': 'recreate' };
  const policy = make.withMetadata(make.policy('web', make.deployment(demo.ns, 'web'), {}), { annotations });
  await expect(demo.control.create(policy)).rejects.toThrow('must be refuse or replace');
});
