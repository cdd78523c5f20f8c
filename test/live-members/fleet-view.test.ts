import { execFile, spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import * as make from '../support/objects.ts';
import { pushAndPull, startPushAndPull } from './fleet.ts';

const ns = make.uniqueName();
const { member1, member2 } = pushAndPull;
const pod = (name) => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { namespace: ns, name, labels: { app: 'db' } },
  spec: { containers: [{ name: 'main', image: 'app:1' }] },
});
let fleet;

const flagsFor = (user) => [
  '--kubeconfig',
  join(fleet.directory, user),
  '--cache-dir',
  join(fleet.directory, 'cache'),
  '-n',
  ns,
];
const linesIn = (text) => text.match(/^.+$/gm)?.map((line) => line.trim().replace(/ +/g, ' ')) ?? [];
/** What it prints, warnings and errors first. */
const kubectl = (user, ...args) =>
  new Promise((resolve) => {
    execFile('kubectl', [...flagsFor(user), ...args], (_, stdout, stderr) => resolve(linesIn(stderr + stdout)));
  });
const starting = (...texts) => texts.map((text) => expect.stringMatching(`^${text}`));

async function saveFleetKubeconfig(name, from) {
  const [, text] = await fleet.run('kubeconfig', '--fleet', '--kubeconfig', join(fleet.directory, from));
  writeFileSync(join(fleet.directory, name), text);
}

beforeAll(async () => {
  for (const member of [member1, member2]) await member.create(make.namespace(ns));
  fleet = await startPushAndPull();
  for (const member of [member1, member2]) {
    await member.create(pod('db-0'), {
      ...make.service(ns, 'db'),
      spec: { selector: { app: 'db' }, ports: [{ port: 80 }] },
    });
  }
  await member2.create(pod('only'));
  await saveFleetKubeconfig('admin', 'kubeconfig');
});

afterAll(async () => {
  await fleet.dispose();
  for (const member of [member1, member2]) await member.remove(make.namespace(ns));
});

test('kubectl sees a Push and a Pull member as one cluster', async () => {
  await expect
    .poll(() => kubectl('admin', 'get', 'pods', '--chunk-size', '2'))
    .toEqual(
      starting(
        'NAME CLUSTER READY STATUS',
        'member1:db-0 member1 1/1',
        'member2:db-0 member2 1/1',
        'member2:only member2 1/1',
      ),
    );
  expect(await kubectl('admin', 'top', 'pods', '--no-headers')).toEqual(
    starting('member1:db-0 ', 'member2:db-0 ', 'member2:only '),
  );
  expect(await kubectl('admin', 'describe', 'pod', 'member2:db-0')).toEqual(
    expect.arrayContaining(starting('Node: member2:', 'Normal Scheduled .* assigned .*/db-0')),
  );
  expect(await kubectl('admin', 'label', 'pod', 'db-0', 'x=y')).toEqual([
    expect.stringContaining('as in member1:db-0'),
  ]);
  // These members have no kubelets, so it is enough to see which pod kubectl has picked.
  expect((await kubectl('admin', 'exec', '-v6', 'service/member2:db', '--', 'true')).join()).toMatch(
    /pods\/member2:[\w-]+\/exec/,
  );
  expect((await kubectl('admin', 'logs', '-v6', 'service/db')).join()).toMatch(/pods\/member\d:[\w-]+\/log/);

  const watch = spawn('kubectl', [...flagsFor('admin'), 'get', 'pods', '--watch', '--show-labels']);
  onTestFinished(() => void watch.kill());
  let watched = '';
  watch.stdout.on('data', (data) => (watched += data));
  await expect.poll(() => watched).toContain('member2:only');
  await kubectl('admin', 'label', 'pod', 'member2:db-0', 'x=y');
  await expect
    .poll(() => linesIn(watched))
    .toContainEqual(expect.stringMatching(/^member2:db-0 member2 1\/1 Running .*x=y$/));
  expect((await member1.get(pod('db-0'))).metadata.labels).toEqual({ app: 'db' });
});

test('a typed client can update in protobuf', async () => {
  const role = { ...make.clusterRole(), kind: 'Role', metadata: { namespace: ns, name: 'reader' } };
  for (const member of [member1, member2]) await member.create({ ...role, rules: [] });
  const [file, rules] = [
    join(fleet.directory, 'role.json'),
    [{ apiGroups: [''], resources: ['pods'], verbs: ['get'] }],
  ];
  writeFileSync(file, JSON.stringify({ ...make.withMetadata(role, { name: 'member2:reader' }), rules }));
  const output = await kubectl('admin', 'auth', 'reconcile', '-v7', '-f', file);
  expect(output.join()).toMatch(/verb="PUT".*Content-Type: application\/vnd.kubernetes.protobuf/);
  const [other, changed] = [await member1.get(role), await member2.get(role)];
  expect([other.rules ?? [], changed.rules, changed.metadata.annotations]).toEqual([[], rules, undefined]);
});

test("a team member sees what each member's RBAC gives them, and is told of the rest", async () => {
  const rules = [
    { apiGroups: ['cluster.karmada.io'], resources: ['clusters/proxy'], verbs: ['get'], resourceNames: ['*'] },
  ];
  await fleet.control.create(
    { ...make.clusterRole(ns), rules },
    { ...make.roleBinding(undefined, ns, ns), kind: 'ClusterRoleBinding' },
  );
  await member1.create(make.roleBinding(ns, 'view', ns));
  writeFileSync(join(fleet.directory, 'own'), (await fleet.run('token', 'create', ns, '-o', 'kubeconfig'))[1]);
  await saveFleetKubeconfig('team', 'own');
  expect(await kubectl('team', 'get', 'pods', '-o', 'name')).toEqual([
    'Warning: the answer leaves out member2 (you may not read this there)',
    'pod/member1:db-0',
  ]);
  await member2.create(make.roleBinding(ns, 'view', ns));
  await expect
    .poll(() => kubectl('team', 'get', 'services', '-o', 'name'))
    .toEqual(['service/member1:db', 'service/member2:db']);
  expect((await kubectl('team', 'get', 'secrets')).at(-1)).toMatch('Forbidden');
  expect((await kubectl('team', 'delete', 'pod', 'member1:db-0')).at(-1)).toMatch('Forbidden');
});

test('the control plane points to the fleet view, but not in a list of everything', async () => {
  expect((await kubectl('kubeconfig', 'get', 'pods'))[0]).toMatch('flotilla get pods');
  expect(await kubectl('kubeconfig', 'get', 'all')).toEqual([`No resources found in ${ns} namespace.`]);
  await fleet.control.create(make.deployment('default', 'web', 1));
  expect(await kubectl('kubeconfig', 'logs', '-n', 'default', 'deployment/web')).toEqual([
    expect.stringContaining('kubeconfig --fleet'),
  ]);
});
