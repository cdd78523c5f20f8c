import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { collectionPath, copiesOn, pathTo } from '../support/api.ts';
import { useDemo } from '../support/demo-fixture.ts';
import { simulatedMember } from '../support/members.ts';
import * as make from '../support/objects.ts';

const { bindingOf, conditionIn, configMap, deployment, on, policy, withMetadata } = make;

const demo = useDemo();
const { placed, binding } = demo;

let control, members, ns, map;
beforeEach(() => {
  ({ control, members, ns } = demo);
  map = configMap(ns, 'settings');
});

const valueOf = (copy) => copy.data.key;
const names = (works) => works.map(({ spec }) => spec.workload.manifests[0].metadata.name);
const worksOf = async () =>
  (await control.list(make.works)).filter(({ spec }) => spec.workload.manifests[0].metadata.namespace === ns);

test('a Deployment is divided, scaled, reported on and removed', async () => {
  const web = deployment(ns, 'web', 2);
  await control.create(web, policy('web', web, { ...on('member1', 'member2'), ...make.evenly }));
  await placed(web).toEqual({ member1: 1, member2: 1 });
  await control.patch(web, { spec: { replicas: 6 } });
  await expect
    .poll(async () => (await control.get(web)).status)
    .toMatchObject({ replicas: 6, readyReplicas: 6, observedGeneration: 2 });
  await binding(web, (one) => conditionIn(one, 'FullyApplied').status).toBe('True');
  await control.remove(web);
  await placed(web).toEqual({});
  await expect.poll(worksOf).toEqual([]);
});

test("drift is repaired, and a member's own labels survive", async () => {
  const labelsOf = ({ metadata: { labels } }) => [labels.ours, labels.theirs];
  await control.create(withMetadata(map, { labels: { ours: '1' } }), policy('p', map, on('member1')));
  await placed(map, valueOf).toEqual({ member1: 'value' });
  await members.member1.patch(map, {
    metadata: { labels: { theirs: '2', 'karmada.io/managed': null } },
    data: { key: 'tampered' },
  });
  await placed(map, valueOf).toEqual({ member1: 'value' });
  await control.patch(map, { metadata: { labels: { ours: null } } });
  await placed(map, labelsOf).toEqual({ member1: [undefined, '2'] });
  await members.member1.remove(map);
  await placed(map, valueOf).toEqual({ member1: 'value' });
});

test("another control plane's object is neither changed nor deleted, until Overwrite", async () => {
  const rule = policy('p', map, on('member1'));
  const refused = () =>
    binding(map, (one) => one?.status?.aggregatedStatus?.[0].appliedMessage).toContain(
      'already exists in the cluster member1',
    );
  await control.create(map, rule);
  await placed(map).toEqual({ member1: true });
  await members.member1.patch(map, {
    metadata: { annotations: { 'flotilla.dev/control-plane': 'another' } },
    data: { key: 'theirs' },
  });
  await refused();
  await control.remove(map);
  await expect.poll(worksOf).toEqual([]);
  await control.create(map);
  await refused();
  expect(await copiesOn(members, map, valueOf)).toEqual({ member1: 'theirs' });
  await control.patch(rule, { spec: { conflictResolution: 'Overwrite' } });
  await placed(map, valueOf).toEqual({ member1: 'value' });
});

test('a released template keeps its copy as it was, until a new policy takes its binding', async () => {
  const first = await control.create(map, policy('first', map, on('member1')));
  await placed(map, valueOf).toEqual({ member1: 'value' });
  await control.remove(first);
  await expect.poll(() => control.get(first)).toBeUndefined();
  expect((await control.patch(map, { data: { key: 'edited' } })).metadata.labels).toBeUndefined();
  // Repair goes through the Work, so what comes back is what the Work holds.
  await members.member1.remove(map);
  await placed(map, valueOf).toEqual({ member1: 'value' });
  const { uid } = (await control.get(bindingOf(map))).metadata;
  await control.create(policy('second', map, on('member2')));
  await placed(map, valueOf).toEqual({ member2: 'edited' });
  expect((await control.get(bindingOf(map))).metadata.uid).toBe(uid);
});

test('an orphaned binding does not hold its policy back, and is adopted when the template returns', async () => {
  const first = await control.create(map, policy('first', map, on('member1')));
  await placed(map).toEqual({ member1: true });
  await control.remove(map, { propagationPolicy: 'Orphan' });
  await control.remove(first);
  await expect.poll(() => Promise.all([control.get(first), control.get(map)])).toEqual([undefined, undefined]);
  const { uid } = (await members.member1.get(map)).metadata;
  await control.create(configMap(ns, 'settings', { key: 'back' }), policy('second', map, on('member1')));
  await placed(map, (copy) => [valueOf(copy), copy.metadata.uid]).toEqual({ member1: ['back', uid] });
});

test('suspension holds changes back, and preserveResourcesOnDeletion leaves a copy with no marks', async () => {
  const rule = await control.create(map, policy('p', map, on('member1'), { preserveResourcesOnDeletion: true }));
  await placed(map, valueOf).toEqual({ member1: 'value' });
  await control.patch(rule, { spec: { suspension: { dispatching: true } } });
  await control.patch(map, { data: { key: 'held back' } });
  const seen = ({ metadata, spec, ...work }) => [
    valueOf(spec.workload.manifests[0]),
    conditionIn(work, 'Dispatching').observedGeneration === metadata.generation,
  ];
  await expect.poll(async () => (await worksOf()).map(seen)).toEqual([['held back', true]]);
  await control.remove(map);
  await expect.poll(worksOf).toEqual([]);
  expect(
    await copiesOn(members, map, ({ metadata, data }) => [metadata.labels, metadata.annotations, data.key]),
  ).toEqual({ member1: [undefined, undefined, 'value'] });
});

test.each([
  ['preserved', { preserveResourcesOnDeletion: true }, []],
  [
    'suspended',
    { suspension: { dispatchingOnClusters: { clusterNames: ['member1'] } } },
    [['karmada-es-member1', true]],
  ],
])('a copy that is %s in the same edit that moves it stays', async (_, change, left) => {
  const rule = await control.create(map, policy('p', map, on('member1')));
  await placed(map).toEqual({ member1: true });
  await control.patch(rule, { spec: { ...change, placement: on('member2') } });
  await expect
    .poll(async () => (await worksOf()).map(({ metadata, spec }) => [metadata.namespace, spec.suspendDispatching]))
    .toEqual([...left, ['karmada-es-member2', undefined]]);
  await placed(map).toEqual({ member1: true, member2: true });
});

test('a binding stays orphaned while a finalizer holds its template', async () => {
  const rule = await control.create(
    withMetadata(map, { finalizers: ['example.com/hold'] }),
    policy('p', map, on('member1')),
  );
  await placed(map).toEqual({ member1: true });
  await control.remove(map, { propagationPolicy: 'Orphan' });
  await expect.poll(async () => (await control.get(map)).metadata.finalizers).toEqual(['example.com/hold']);
  await control.patch(rule, { spec: { conflictResolution: 'Overwrite' } });
  await binding(map, ({ spec }) => spec.conflictResolution).toBe('Overwrite');
  expect((await control.get(bindingOf(map))).metadata.ownerReferences).toBeUndefined();
});

test('a template that cannot be interpreted says why, and one with no status subresource gets no status', async () => {
  const definition = make.definition('apps.kruise.io', 'v1alpha1', 'CloneSet');
  definition.spec.versions[0].subresources = undefined;
  const set = {
    ...deployment(ns, 'set', 1, { memory: '1GB' }),
    apiVersion: 'apps.kruise.io/v1alpha1',
    kind: 'CloneSet',
  };
  const fault = () =>
    expect.poll(async () => (await control.get(set)).metadata.annotations?.['flotilla.dev/not-propagated']);
  await control.create(definition, set, policy('p', set, on('nowhere')));
  await fault().toContain('"1GB" is not a quantity');
  await control.patch(set, { spec: deployment(ns, 'set', 1).spec });
  await fault().toBeUndefined();
  await binding(set, (one) => conditionIn(one, 'FullyApplied')?.status).toBe('False');
  expect(await control.get(set)).not.toHaveProperty('status');
});

test('a selector matches once its version is served', async () => {
  const definition = make.definition('later.example', 'v1', 'Widget');
  const widget = { apiVersion: 'later.example/v1', kind: 'Widget', metadata: { namespace: ns, name: 'w' } };
  await control.create(definition, widget, policy('p', { ...widget, apiVersion: 'later.example/v2' }, {}));
  const [first] = definition.spec.versions;
  await control.patch(definition, { spec: { versions: [first, { ...first, name: 'v2', storage: false }] } });
  await binding(widget, Boolean).toBe(true);
});

test("a Work that a member refuses shows the member's message, and is retried", async () => {
  const local = withMetadata(make.namespace(`${ns}-local`), {
    labels: { 'namespace.karmada.io/skip-auto-propagation': 'True' },
  });
  const inside = configMap(local.metadata.name, 'a');
  await control.create(local, inside, policy('p', inside, on('member1')));
  await binding(inside, (one) => one?.status?.aggregatedStatus?.[0].appliedMessage).toBe(
    `Failed to apply all manifests (0/1): namespaces "${ns}-local" not found`,
  );
  await members.member1.create(local);
  await placed(inside).toEqual({ member1: true });
});

test('odd keys, any text and long integers arrive unchanged', async () => {
  const odd = configMap(ns, 'odd', { ['__proto__']: 'a', constructor: '世界 🚢 \u2028 \0' });
  const web = deployment(ns, 'web', 1);
  const body = JSON.stringify(web).replace('"containers"', '"activeDeadlineSeconds":9007199254740993,"containers"');
  await control.raw('POST', collectionPath(web), body);
  await control.create(odd, policy('odd', odd, on('member1')), policy('web', web, on('member1')));
  await placed(odd, (copy) => Object.entries(copy.data)).toEqual({ member1: Object.entries(odd.data) });
  await expect.poll(async () => (await members.member1.raw('GET', pathTo(web))).text).toContain(':9007199254740993,');
});

test('a deleted namespace goes from the members, unless it was theirs', async () => {
  const theirs = await members.member1.create(make.namespace(`${ns}-theirs`));
  await control.create(make.namespace(theirs.metadata.name));
  await placed(theirs).toEqual({ member1: true, member2: true, member3: true });
  await Promise.all([control.remove(theirs), control.remove(make.namespace(ns))]);
  await placed(make.namespace(ns)).toEqual({});
  await expect.poll(async () => names(await control.list(make.works))).not.toContain(theirs.metadata.name);
  expect(await copiesOn(members, theirs)).toEqual({ member1: true });
});

test('a cluster says why it is not ready, gets its copies once it is, and loses them when it leaves', async () => {
  const member = await simulatedMember();
  onTestFinished(member.stop);
  const [secret, cluster] = make.joining('late', member);
  await control.create(cluster, map, policy('p', map, on('late')));
  await expect
    .poll(async () => conditionIn(await control.get(cluster), 'Ready')?.message)
    .toContain('Secret karmada-cluster/late does not exist');
  await control.create(secret);
  await expect.poll(() => member.get(map)).toBeDefined();
  // As `kubectl replace` does, this drops the finalizer.
  await control.call('PUT', pathTo(cluster), cluster);
  await control.remove(cluster);
  await expect.poll(() => control.get(cluster)).toBeUndefined();
  expect((await member.get(make.namespace(ns))).metadata.labels).toEqual({ 'kubernetes.io/metadata.name': ns });
  expect([await member.get(map), await control.get(make.namespace('karmada-es-late'))]).toEqual([undefined, undefined]);
});

test('a cluster that never answered can be deleted', async () => {
  const cluster = await control.create(make.cluster('dead', { syncMode: 'Push' }));
  await expect.poll(() => control.list({ ...make.works, metadata: { namespace: 'karmada-es-dead' } })).not.toEqual([]);
  await control.remove(cluster);
  await expect.poll(() => control.get(cluster)).toBeUndefined();
});
