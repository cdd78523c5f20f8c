// A workload has one state and one reason, whoever is asked.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { useDemo } from '../support/demo-fixture.ts';
import { temporaryDirectory, up } from '../support/flotilla.ts';
import { simulatedMember } from '../support/members.ts';
import * as make from '../support/objects.ts';

const { byRoom, configMap, deployment, evenly, on, policy, withMetadata } = make;
const demo = useDemo();
const IMAGE = '/spec/template/spec/containers/0/image';

let plane, ns, web;
beforeEach(() => {
  [plane, ns] = [demo, demo.ns];
  web = deployment(ns, 'web', 2);
});

const ask = (path, query) => plane.control.call('GET', `/admin/v1/${path}?${new URLSearchParams(query)}`);
const explain = () => ask('explain', { kind: web.kind, namespace: web.metadata.namespace, name: 'web' });
const create = (...objects) => plane.control.create(...objects);
const placing = (placement, spec) => create(web, policy('rule', web, placement, spec));
const overriding = (path, value) => create(make.override('edit', web, make.replacing(path, value)));
const stateIn = (one) => one && `${one.state} ${one.reason}`;
const explained = async () => stateIn((await explain()).findings[0]);
const healthy = () => placing(on('member1')).then(() => expect.poll(explained).toBe('Healthy Healthy'));
const printed = async (...words) => JSON.parse((await plane.run(...words, '-n', web.metadata.namespace, '-o=json'))[1]);

async function expectFromQueries(expected) {
  const { namespace } = web.metadata;
  const isWeb = ({ workload, resource = workload }) => resource.name === 'web';
  const answers = async () => ({
    explain: await explained(),
    workloads: stateIn((await ask('workloads', { namespace })).items.find(isWeb)),
    others: [
      ...(await ask('bindings', { namespace })).items.filter(isWeb),
      ...(await ask('explain-policy', { namespace, name: 'rule' }).catch(() => ({ templates: [] }))).templates.filter(
        (one) => isWeb(one) && one.state,
      ),
    ].filter((one) => stateIn(one) !== expected),
  });
  await expect.poll(answers).toEqual({ explain: expected, workloads: expected, others: [] });

  // The counts come from a cache of states, and the rows do not.
  const miscounted = async () => {
    const [{ items }, { bindings }] = [await ask('bindings', { limit: 1000 }), await ask('summary')];
    const counted = (state) => items.filter((one) => one.state === state).length;
    return Object.entries(bindings.byState).filter(([state, count]) => count !== counted(state));
  };
  await expect.poll(miscounted).toEqual([]);
}

async function expectFromCommands(expected) {
  const [state] = expected.split(' ');
  const [explanation, status] = await Promise.all([printed('explain', `${web.kind}/web`), printed('status')]);
  const [[first], { counts, troubles }] = [explanation.findings, status.workloads];
  expect([stateIn(first), counts[state], troubles.map(stateIn)]).toEqual([
    expected,
    1,
    state === 'Healthy' ? [] : [expected],
  ]);

  const file = join(demo.dataDir, `${ns}.json`);
  writeFileSync(file, JSON.stringify(web));
  expect(await plane.run('apply', '--wait', '--timeout', state === 'Healthy' ? '30s' : '1s', '-f', file)).toEqual(
    state === 'Healthy' ? [0, expect.stringContaining('is healthy')] : [1, expect.stringContaining(first.message)],
  );
}

async function expectEverywhere(expected) {
  await expectFromQueries(expected);
  await expectFromCommands(expected);
}

test.each([
  ['Blocked AlreadyOnMember', () => demo.members.member1.create(web).then(() => placing(on('member1')))],
  ['Blocked RefusedByMember', () => overriding(IMAGE, '').then(() => placing(on('member1')))],
  ['Blocked PolicyNotReady', () => placing({}, { dependentOverrides: ['absent'] })],
  ['Blocked LazyPolicy', () => placing({}, { activationPreference: 'Lazy' })],
  ['Blocked OtherScheduler', () => placing({}, { schedulerName: 'mine' })],
  [
    'Blocked SchedulingSuspended',
    () => {
      const spec = { resource: make.referenceTo(web), placement: {}, suspension: { scheduling: true } };
      return create(web, { ...make.bindingOf(web), spec });
    },
  ],
  ['Blocked NoClusterFit', () => placing(on('nowhere'))],
  ['Blocked Unschedulable', () => ((web = deployment(ns, 'web', 2, { cpu: '17' })), placing(byRoom))],
  ['Blocked RenderFailed', () => overriding('/spec/nothing/here', 1).then(() => placing({}))],
  ['Blocked DispatchingSuspended', () => placing(on('member1'), { suspension: { dispatching: true } })],
  [
    'Blocked RolloutAwaitingApproval',
    async () => {
      await create(make.rolloutPolicy('web', web, { name: 'all', requiresApproval: true }));
      await healthy().then(() => overriding(IMAGE, 'app:2'));
    },
  ],
  [
    'Blocked RolloutHalted',
    async () => {
      await create(make.rolloutPolicy('web', web, { name: 'all', deadline: '1s' }));
      await healthy().then(() => overriding(IMAGE, 'app:broken'));
    },
  ],
  [
    'Blocked InterpreterFailed',
    async () => {
      const definition = make.definition(`${ns}.example.com`, 'v1', 'Pool');
      const [version] = definition.spec.versions;
      version.subresources.scale = { specReplicasPath: '.spec.size', statusReplicasPath: '.status.size' };
      web = { apiVersion: `${ns}.example.com/v1`, kind: 'Pool', metadata: web.metadata, spec: { size: 1 } };
      const replicaResource = 'function GetReplicas(pool) return pool.spec.absent.size end';
      await create(definition, make.customization(ns, web, { replicaResource }));
      await placing({});
    },
  ],
  ['NotPropagated NoPolicy', () => create((web = make.cronJob(ns, 'web')))],
  ['NotPropagated Excluded', () => create((web = withMetadata(web, { namespace: 'kube-system' })))],
  ['NotPropagated Released', () => healthy().then(() => plane.control.remove(policy('rule', web)))],
  ['Unhealthy NotHealthy', () => overriding(IMAGE, 'app:broken').then(() => placing(on('member1')))],
  [
    'Unhealthy MissingDependency',
    async () => {
      web = make.mounting(web, configMap(ns, 'settings'));
      await overriding(IMAGE, 'app:broken').then(() => placing(on('member1')));
    },
  ],
  ['Healthy ScaledToZero', () => ((web = deployment(ns, 'web', 0)), placing(evenly))],
  ['Healthy Healthy', healthy],
])('%s', async (expected, setUp) => {
  await setUp();
  await expectEverywhere(expected);
});

test('Progressing Deleting', async () => {
  await create(withMetadata(web, { finalizers: ['example.com/hold'] }));
  await plane.control.remove(web);
  await expectFromQueries('Progressing Deleting');
});

test('NotPropagated NotFound, for a binding that was submitted without its template', async () => {
  await create({ ...make.bindingOf(web), spec: { resource: make.referenceTo(web), placement: {} } });
  await expectFromQueries('NotPropagated NotFound');
});

test('the counts follow a change that leaves the binding as it is', async () => {
  const counts = () => expect.poll(async () => (await ask('workloads', { namespace: ns })).counts);
  await healthy();
  await counts().toMatchObject({ Healthy: 1 });
  await plane.control.patch(policy('rule', web), { spec: { dependentOverrides: ['absent'] } });
  await counts().toMatchObject({ Blocked: 1 });
  await overriding(IMAGE, 'app:2');
  await plane.control.patch(policy('rule', web), { spec: { dependentOverrides: ['edit'] } });
  await counts().toMatchObject({ Healthy: 1 });
});

test('a list says NoPolicy where explain goes on to find the near miss', async () => {
  await create(web, policy('typo', deployment(ns, 'wev'), {}));
  const [row] = (await ask('workloads', { namespace: ns })).items;
  expect([stateIn(row), await explained()]).toEqual(['NotPropagated NoPolicy', 'NotPropagated WrongName']);
});

test.each([
  ['clusterAffinity', () => placing({ clusterAffinity: { labelSelector: { matchLabels: { on: 'mars' } } } })],
  [
    'spread constraint',
    () => placing({ spreadConstraints: [{ spreadByLabel: 'planet' }, { spreadByField: 'cluster' }] }),
  ],
])('where nothing fits, the advice is about the %s', async (remedy, setUp) => {
  await setUp();
  await expect
    .poll(async () => (await explain()).findings[0])
    .toMatchObject({ reason: 'NoClusterFit', advice: expect.stringContaining(remedy) });
});

test('of two overrides, only the one that cannot be applied is blamed', async () => {
  await create(make.override('sound', web, make.replacing(IMAGE, 'app:2')));
  await overriding('/spec/nothing/here', 1).then(() => placing({}));
  const verdictOf = async (name) => (await ask('explain-override', { namespace: ns, name })).templates[0].reason;
  await expect.poll(() => Promise.all(['edit', 'sound'].map(verdictOf))).toEqual(['RenderFailed', 'NoCopy']);
});

test("a namespace's override that cannot be applied blocks it until it is deleted", async () => {
  const override = make.override(ns, make.namespace(ns), make.replacing('/spec/nothing/here', 1));
  const first = async () => stateIn((await ask('explain', { kind: 'ns', name: ns })).findings[0]);
  await create(override);
  await expect.poll(first).toBe('Blocked RenderFailed');
  await plane.control.remove(override);
  await expect.poll(first).toBe('Healthy Healthy');
});

test('with no cluster, and then with one that goes down', async () => {
  const [directory, member] = [temporaryDirectory(), await simulatedMember()];
  plane = await up(directory.path, ['--cluster-status-update-frequency=200ms', '--cluster-failure-threshold=0s']);
  const { stop } = plane;
  onTestFinished(() => stop().then(directory.remove));
  const clusterStates = async () =>
    [...(await ask('clusters')).items, ...(await printed('status')).clusters].map(stateIn);

  await create(make.namespace(ns));
  await placing({});
  await expectEverywhere('Blocked NoClusters');
  await create(...make.joining('east', member));
  await expectFromQueries('Healthy Healthy');
  expect(await clusterStates()).toEqual(['Ready Ready', 'Ready Ready']);
  await member.stop();
  await expectEverywhere('Blocked ClusterNotReady');
  expect(await clusterStates()).toEqual(['NotReady ProbeFailed', 'NotReady ProbeFailed']);
});
