// Whatever the order of the files, a template goes to the policy in them that should win it. `plan` says the same.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { useDemo } from '../support/demo-fixture.ts';
import { flotilla } from '../support/flotilla.ts';
import * as make from '../support/objects.ts';

const { clusterPolicy, deployment, on, policy, uniqueName } = make;
const demo = useDemo();

function saved(...items) {
  const file = join(demo.dataDir, `${uniqueName()}.json`);
  writeFileSync(file, JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
  return file;
}

const selectingAll = (...templates) => ({
  resourceSelectors: templates.map(({ apiVersion, kind }) => ({ apiVersion, kind })),
});

/** A cluster-wide policy for every object of these kinds. */
function broadPolicyFor(...templates) {
  const broad = clusterPolicy(uniqueName(), templates[0], on('member1'), selectingAll(...templates));
  onTestFinished(() => demo.control.remove(broad));
  return broad;
}

const keyOf = ({ metadata: { namespace, name } }) => [namespace, name].filter(Boolean).join('/');

const holderIn = ({ workloads }, { kind, metadata: { namespace, name } }) =>
  workloads.find(
    ({ workload, policy }) =>
      policy && workload.kind === kind && workload.name === name && workload.namespace === namespace,
  )?.policy;

/** Plans the objects and applies them. Each pair is a template and the policy that must get it, both times. */
async function expectHolders(objects, ...pairs) {
  const file = saved(...objects);
  const plan = JSON.parse((await demo.run('plan', '-o', 'json', '-f', file))[1]);
  expect.soft(pairs.map(([template]) => holderIn(plan, template))).toEqual(pairs.map(([, winner]) => keyOf(winner)));
  expect(await demo.run('apply', '-f', file)).toEqual([0, expect.any(String)]);
  for (const [template, winner] of pairs) {
    const annotation = `${winner.kind.toLowerCase()}.karmada.io/name`;
    await demo.read(template, ({ metadata }) => metadata.annotations?.[annotation]).toBe(winner.metadata.name);
  }
}

const priorityClass = (name) => ({
  apiVersion: 'scheduling.k8s.io/v1',
  kind: 'PriorityClass',
  metadata: { name },
  value: 7,
});

test.each([
  ['Namespace', () => make.namespace(uniqueName())],
  ['CustomResourceDefinition', () => make.definition(`${uniqueName()}.example.com`, 'v1', 'Widget')],
  ['PriorityClass', () => priorityClass(uniqueName())],
])('a %s goes to the policy in its file, and not to a broader one that was there', async (_, newTemplate) => {
  const template = newTemplate();
  await demo.control.create(broadPolicyFor(template));
  const own = clusterPolicy(uniqueName(), template, on('member2'));
  await expectHolders([template, own], [template, own]);
});

test("so does a custom object whose kind has the name of one of Flotilla's", async () => {
  const group = `${uniqueName()}.example.com`;
  const database = { apiVersion: `${group}/v1`, kind: 'Cluster', metadata: { namespace: demo.ns, name: 'db' } };
  await demo.control.create(make.definition(group, 'v1', 'Cluster'), broadPolicyFor(database));
  const own = policy('db', database, on('member2'));
  await expectHolders([database, own], [database, own]);
});

test('a cluster-wide policy gets a new Namespace, and leaves to namespaced policies both old and new templates', async () => {
  const fresh = make.namespace(uniqueName());
  const [old, added] = [deployment(demo.ns, 'old', 1), deployment(fresh.metadata.name, 'added', 1)];
  await demo.control.create(old, broadPolicyFor(fresh));
  const wide = broadPolicyFor(old);
  wide.spec.resourceSelectors.push(make.referenceTo(fresh));
  const [forOld, forAdded] = [old, added].map((template) => policy('own', template, on('member2')));
  await expectHolders(
    [added, fresh, make.namespace(demo.ns), wide, forAdded, forOld],
    [fresh, wide],
    [old, forOld],
    [added, forAdded],
  );
});

test("a Namespace's first copy already has its overrides", async () => {
  const fresh = make.withMetadata(make.namespace(uniqueName()), { labels: { tier: 'plain' } });
  const override = make.override(uniqueName(), fresh, make.replacing('/metadata/labels/tier', 'overridden'));
  const { resourceVersion } = (await demo.members.member1.call('GET', '/api/v1/namespaces')).metadata;
  // These go before the override, and give a Namespace that was sent too early the time to be delivered.
  const others = [...'abcdefghij'].map((name) =>
    make.customization(`${uniqueName()}-${name}`, { apiVersion: 'example.com/v1', kind: `Kind${name}` }, {}),
  );
  expect(await demo.run('apply', '-f', saved(fresh, ...others, override))).toEqual([0, expect.any(String)]);
  const query = `resourceVersion=${resourceVersion}&fieldSelector=metadata.name=${fresh.metadata.name}`;
  const [first] = await demo.members.member1.watch(fresh, query, 1);
  expect(first.object.metadata.labels.tier).toBe('overridden');
});

test('an offline plan does not make up, ahead of its turn, a namespace that the files create', async () => {
  const shop = make.namespace('shop');
  const broad = clusterPolicy('broad', shop, {}, selectingAll(shop));
  const labelled = make.withMetadata(shop, { labels: { team: 'shop' } });
  const byLabel = { ...selectingAll(shop).resourceSelectors[0], labelSelector: { matchLabels: { team: 'shop' } } };
  const own = clusterPolicy('own', shop, {}, { resourceSelectors: [byLabel] });
  const file = saved(make.cluster('east', { syncMode: 'Push' }), labelled, broad, own);
  const command = flotilla(['plan', '--offline', '-n', 'shop', '-o', 'json', '-f', file]);
  expect(await command.exit).toBe(0);
  expect(holderIn(JSON.parse(command.output()), shop)).toBe('own');
});
