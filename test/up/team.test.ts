// The recipe of examples/team, and what a team's plan shows.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { useDemo } from '../support/demo-fixture.ts';
import { serviceExport, serviceImport } from '../support/exports.ts';
import * as make from '../support/objects.ts';
import { sliceOf } from '../support/services.ts';
import { addTeam } from '../support/team.ts';

const demo = useDemo();
let team;
beforeAll(async () => void (team = await addTeam(demo)));

function fileOf(...items) {
  const path = join(demo.dataDir, `${make.uniqueName()}.json`);
  writeFileSync(path, JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
  return path;
}

test("a team's state has nothing of other namespaces, nor the way to a member", async () => {
  const [theirs, role] = [make.deployment(demo.ns, 'hush-app', 1), make.clusterRole('hush-role')];
  const shared = make.clusterPolicy('shared', theirs, make.on('member1'));
  shared.spec.resourceSelectors.push({ apiVersion: 'batch/v1', kind: 'CronJob' }, make.referenceTo(role));
  const override = make.override('hush-override', make.namespace(demo.ns), make.replacing('/metadata/labels', {}));
  await demo.control.create(theirs, role, override);
  await demo.run('apply', '-f', fileOf(shared));
  await demo.placed(theirs).toEqual({ member1: 1 });

  await demo.members.member1.create(
    make.resourceQuota(demo.ns, 'hush-quota', { pods: '9' }),
    make.resourceQuota('books', 'own-quota', { pods: '99' }),
  );
  await expect.poll(async () => (await demo.control.raw('GET', '/admin/v1/state')).text).toContain('own-quota');

  const state = (query) => team.api.raw('GET', `/admin/v1/state?${query}`);
  const { text } = await state('namespace=books');
  for (const word of ['"shared"', 'CronJob', 'resourceSummary', 'own-quota']) expect(text).toContain(word);
  for (const word of ['hush', demo.ns, 'apiEndpoint', 'secretRef']) expect(text).not.toContain(word);
  const refused = await Promise.all(['', `namespace=books&namespace=${demo.ns}`, 'namespace='].map(state));
  expect(refused.map(({ code }) => code)).toEqual([403, 403, 400]);
});

test("a team's plan is the administrator's, with the room that others have just been given", async () => {
  // Its Work is never delivered, so member2's summary does not show it.
  const hog = make.deployment(demo.ns, 'hog', 45, { cpu: '1' });
  const divided = {
    ...make.on('member2'),
    replicaScheduling: { replicaSchedulingType: 'Divided', ...make.byRoom.replicaScheduling },
  };
  await demo.control.create(hog, make.policy('hog', hog, divided, { suspension: { dispatching: true } }));
  await demo.binding(hog, (binding) => binding?.spec.clusters).toEqual([{ name: 'member2', replicas: 45 }]);

  async function planFor(replicas) {
    const web = make.deployment('books', 'web', replicas, { cpu: '1' });
    const args = ['plan', '-f', fileOf(web, make.policy('web', web, divided))];
    const [own, whole] = await Promise.all([team.run(...args), demo.run(...args)]);
    expect([own[0], own[1].replace(/Note: You may not list roles.*\n\n?/, '')]).toEqual(whole);
    return own[0];
  }
  expect([await planFor(2), await planFor(10)]).toEqual([0, 3]);
});

test('a team plans, and lists pods, nowhere else', async () => {
  const outcomes = await Promise.all([
    team.run('plan', '-f', fileOf(make.configMap(demo.ns, 'a'))),
    team.run('plan', '-f', fileOf(make.clusterRole('a'))),
    team.run('plan', '--without-cluster', 'member1'),
    team.run('pods', '-n', demo.ns, '--cluster', 'member1'),
  ]);
  expect(outcomes).toEqual(
    [`in the namespace "${demo.ns}"`, 'is of cluster scope', 'the whole fleet', 'cannot list resource "pods"'].map(
      (text) => [1, expect.stringContaining(text)],
    ),
  );
});

test('a team exports and imports in its own namespace only, and writes no status or slice', async () => {
  for (const of of [serviceExport, serviceImport]) {
    await team.api.create(of('books', 'api'));
    expect(await team.api.list(of('books'))).toHaveLength(1);
    await expect(team.api.patch(of('books', 'api'), { status: {} }, '/status')).rejects.toThrow(/forbidden/i);
    await expect(team.api.create(of(demo.ns, 'api'))).rejects.toThrow(/forbidden/i);
  }
  await expect(team.api.create(sliceOf(serviceExport('books', 'api'), 'api-1'))).rejects.toThrow(/forbidden/i);
});
