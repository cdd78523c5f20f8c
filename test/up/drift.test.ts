// What the commands say of changes that were made on a member.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pathTo } from '../support/api.ts';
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

test('a policy with a setting that is misspelt is refused', async () => {
  const annotations = { 'flotilla.dev/on-immutable-change': 'recreate' };
  const policy = make.withMetadata(make.policy('web', make.deployment(demo.ns, 'web'), {}), { annotations });
  await expect(demo.control.create(policy)).rejects.toThrow('must be refuse or replace');
});
