// These run on the tour, which has an example of each feature. What it lacks goes to member1 and member2.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { demo as startDemo } from '../support/flotilla.ts';
import * as make from '../support/objects.ts';
import { multiClusterService, sliceOf } from '../support/services.ts';
import { useBrowser } from './browser.ts';

const { configMap, on, policy } = make;
const open = useBrowser();

let demo, control;
beforeAll(async () => {
  demo = await startDemo('--tour', '--horizontal-pod-autoscaler-sync-period', '1s');
  ({ control } = demo);
});
afterAll(() => demo.dispose());

async function visit(hash, link = demo.consoleLink) {
  const page = await open(link);
  await page.visit(hash);
  return Object.assign(page, {
    region: (name) => page.getByRole('region', { name, exact: true }),
    link: (name) => page.getByRole('link', { name, exact: true }),
    async isUsable() {
      await page.fitsPhone();
      await page.passesAxe();
    },
  });
}

async function newNamespace() {
  const ns = make.uniqueName();
  await control.create(make.namespace(ns));
  for (const member of ['member1', 'member2']) {
    await expect.poll(() => demo.members[member].get(make.namespace(ns))).toBeDefined();
  }
  return ns;
}

const mergeInto = (api, path, change) =>
  api.raw('PATCH', path, JSON.stringify(change), { 'content-type': 'application/merge-patch+json' });

const linkOf = (token) => `${control.server}/console/#token=${token}`;

test('a release shows its stages by clusters, its history, and a diff between any two revisions', async () => {
  const page = await visit('#/rollouts');
  await page
    .reads(page.getByRole('list', { name: 'Rollouts' }))
    .toMatch(/^booking Release · travel Stage production needs approval Revision 2, .* Awaiting approval$/);
  await page.isUsable();
  await page.link('booking').press('Enter');
  await page
    .reads(page.region('Rollout').getByRole('list', { name: 'Stages' }))
    .toMatch(
      /^canary Passed east Healthy Revision 2 .* production Waits for approval west Held back Revision 1 edge Waits for production edge Held back Revision 1$/,
    );
  await page
    .reads(page.region('Revisions'))
    .toMatch(/Revision 2 changed .* Revision 1 .* demo approved production Complete$/);
  await page
    .reads(page.region('Objects'))
    .toMatch(/booking-settings .* ConfigMap · travel booking .* Deployment · travel$/);
  const changes = page.region('Changes');
  await page.reads(changes.getByRole('deletion')).toBe('− was "15" − was "registry.example/booking:1.4"');
  await page.reads(changes.getByRole('insertion')).toBe('+ is "20" + is "on" + is "registry.example/booking:1.5"');
  await page.isUsable();

  await changes.getByLabel('From').selectOption('nothing');
  await page.reload();
  await page
    .reads(changes.getByRole('listitem'))
    .toBe('ConfigMap booking-settings Added Deployment booking Added OverridePolicy local-mirror Added');

  expect((await demo.run('rollout', 'approve', 'release/booking', '-n', 'travel'))[0]).toBe(0);
  await page.reads(page.region('Revisions')).toMatch(/Revision 2 .* admin approved production Complete Revision 1/);
});

test("a Secret that is staged by itself has the same grid, and its diff never has the Secret's values", async () => {
  const ns = await newNamespace();
  const secret = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { namespace: ns, name: 'key' },
    data: { pin: btoa('old') },
  };
  const stages = [
    { name: 'first', ...on('member1') },
    { name: 'rest', requiresApproval: true },
  ];
  await control.create(
    make.rolloutPolicy('key', secret, ...stages),
    policy('key', secret, on('member1', 'member2')),
    secret,
  );
  const page = await visit(`#/rollouts?namespace=${ns}`);
  await page.reads(page.getByRole('list', { name: 'Rollouts' })).toMatch(/^key Secret .* Complete$/);
  await expect.poll(() => demo.members.member2.get(secret)).toBeDefined();
  await control.patch(secret, { data: { pin: btoa('new') } });
  await page.link('key').click();
  await page
    .reads(page.region('Rollout'))
    .toMatch(/first Passed member1 Healthy Revision 2 .* member2 Held back Revision 1/);
  await page.reads(page.region('Changes').getByRole('listitem')).toBe('Secret key Changed You may not read it.');

  const admin = await visit(new URL(page.url()).hash, linkOf(control.token));
  await admin
    .reads(admin.region('Changes').getByRole('listitem'))
    .toBe('Secret key Changed data.pin − was (secret) + is (secret)');
});

test('a field that has drifted, or is contested, is named under its copy with the other writer', async () => {
  const page = await visit('#/workload?kind=configmap&namespace=travel&name=fares');
  const fields = (cluster) =>
    page.getByRole('listitem').filter({ hasText: cluster }).getByRole('list', { name: 'Fields that differ' });
  await page.reads(fields('west')).toBe('Drifted data.discount was changed by kubectl-edit, and that is only reported');
  expect(await fields('east').count()).toBe(0);
  await page.isUsable();

  const [ns, { member1 }] = [await newNamespace(), demo.members];
  const settings = configMap(ns, 'settings');
  await control.create(settings, policy('settings', settings, on('member1')));
  await page.visit(`#/workload?kind=configmap&namespace=${ns}&name=settings`);
  const path = `/api/v1/namespaces/${ns}/configmaps/settings?fieldManager=tuner`;
  await expect
    .poll(async () => {
      if ((await member1.get(settings))?.data.key === 'value') {
        await mergeInto(member1, path, { data: { key: 'tuned' } });
      }
      return fields('member1').allInnerTexts();
    })
    .toEqual([expect.stringMatching(/^Contested\s+data.key is changed back by tuner/)]);
});

test("an autoscaler's changes are plotted between its bounds, and listed with their reasons", async () => {
  const page = await visit('#/workload?kind=deployment&namespace=travel&name=flights');
  const card = page.region('FederatedHPA flights');
  await page.reads(card.getByRole('listitem').last()).toMatch(/^From 2 to 4 .*requests_per_second above target/);
  const plot = card.getByRole('img', { name: /^Replicas over time, kept between 2 and 12: 2, 4/ });
  const heights = (selector) =>
    plot.locator(selector).evaluateAll((lines) => lines.map((line) => Number(line.getAttribute('y1'))));
  const [[min, max], [two, four]] = [await heights('.bound line'), await heights('.step line')];
  expect(two).toBe(min);
  expect((min - four) / (min - max)).toBeCloseTo((4 - 2) / (12 - 2));
  await page
    .reads(page.region('CronFederatedHPA mornings').getByRole('listitem').first())
    .toMatch(/^rush Sets minReplicas to 4 at 0 7 \* \* MON-FRI in Europe\/Berlin Next in \d/);
  await page.isUsable();
});

test('a quota shows its use across the fleet and by cluster, and what it holds back', async () => {
  const page = await visit('#/quotas?namespace=forecast');
  const card = page.region('Quota forecast/budget');
  await page.reads(card).toMatch(/Holds back 1 requests.cpu 7 of 8 requests.memory 14Gi of 32Gi/);
  await page.reads(card).toContain('deployment/backfill It needs 9 of requests.cpu, which is 8 too much');
  // A simulated member has no controller that counts.
  await expect.poll(() => demo.members.east.get(make.resourceQuota('forecast', 'budget'))).toBeDefined();
  await mergeInto(demo.members.east, '/api/v1/namespaces/forecast/resourcequotas/budget/status', {
    status: { hard: { 'requests.cpu': '4' }, used: { 'requests.cpu': '3' } },
  });
  await page.reads(card).toContain('east requests.cpu 3 of 4 west requests.cpu limit 4, use not reported');
  await page.reads(page.region('Storage')).toMatch(/forecast Objects \d+, no limit Size [\d.]+ KiB, no limit/);
  await page.isUsable();
});

test('shared services are listed, and each says who provides it, who consumes it, and why a call would fail', async () => {
  const ns = await newNamespace();
  const api = make.service(ns, 'api');
  const metadata = { namespace: ns, name: 'orphan' };
  const spec = { type: 'ClusterSetIP', ports: [{ port: 80 }] };
  await demo.members.member1.create(sliceOf(api, 'api-1', '!10.1.0.2'));
  await control.create(api, multiClusterService(api, ['member1'], ['member2']));
  await control.create({ apiVersion: 'multicluster.x-k8s.io/v1alpha1', kind: 'ServiceImport', metadata, spec });
  const page = await visit('#/services');
  const row = (name) => page.getByRole('listitem').filter({ has: page.link(name) });
  await page.reads(row('flights')).toMatch(/2 providers · \d+ ready endpoints · 1 consumer Healthy$/);
  await page.reads(row('orphan')).toMatch(/ServiceImport .* No cluster exports it/);
  await page.isUsable();

  await page.link('api').click();
  await page.reads(page.region('Providers')).toContain('member1 0 of 1 endpoints ready');
  await page.reads(page.region('Consumers')).toContain('member2 0 ready from other clusters');
  await page.reads(page.region('Findings')).toContain('None of its endpoints is ready');
  await page.isUsable();
  await page.goBack();
  await page.link('orphan').click();
  await page.reads(page.region('Findings')).toContain('Create a ServiceExport orphan');
});

test('the link finds objects on Push and Pull clusters, by name and by label, and never a Secret', async () => {
  const page = await visit('#/search');
  async function search(fields) {
    for (const [label, value] of Object.entries(fields)) await page.getByLabel(label, { exact: true }).fill(value);
    await page.keyboard.press('Enter');
  }
  const rows = page.region('Results').locator('tbody tr');
  await page.reads(page.region('Registries')).toMatch(/travel .* Objects \d+ of 100 Size .* of 1 MiB Ready/);
  await search({ Kind: 'deploy', 'Whole name': 'reviews' });
  await page.reads(rows).toMatch(/^reviews travel east 2\/2 .* reviews travel edge 2\/2 .* reviews travel west 0\/2 /);
  await page.isUsable();
  await search({ Kind: 'secrets', 'Whole name': '' });
  await page.reads(page.getByRole('alert')).toContain('never shows Secrets');
  await search({ Kind: 'roles' });
  await page.reads(page.getByRole('main')).toMatch(/leaves out east, edge, .*: you may not read this there/);
  await search({ Kind: 'pods', Labels: 'app=reviews', Cluster: 'west' });
  await page.reads(rows).toMatch(/^(reviews-\S+ travel west 0\/1 .*){2}$/);
  await rows.getByRole('link').first().click();
  await page.reads(page.getByRole('main')).toContain('CrashLoopBackOff');
});

test('a search is paged, keeps its place with the back button, and names a member that is missing', async () => {
  const ns = await newNamespace();
  for (const member of ['member1', 'member2']) {
    await demo.members[member].create(...Array.from({ length: 30 }, (_, index) => configMap(ns, `map-${10 + index}`)));
  }
  await control.create(make.cluster('silent', { syncMode: 'Pull' }));
  const page = await visit(`#/search?kind=cm&namespace=${ns}`);
  const rows = page.region('Results').locator('tbody tr');
  await expect.poll(() => rows.count()).toBe(50);
  await page.reads(page.getByRole('main')).toContain('This leaves out silent: not ready.');
  await page.link('Next page').click();
  await page.reads(rows.first()).toMatch(`map-30 ${ns} member2`);
  expect(await rows.count()).toBe(10);
  await page.goBack();
  await page.reads(rows.first()).toMatch(`map-10 ${ns} member1`);
});

test("someone with one namespace sees its pages, and neither another's nor the members'", async () => {
  const ns = await newNamespace();
  await control.create(make.roleBinding(ns, 'view', 'vic'));
  const [, output] = await demo.run('token', 'create', 'vic');
  const page = await visit('#/rollouts', linkOf(output.split('\n').find((line) => /^\S+$/.test(line))));
  await page.reads(page.getByRole('main')).toContain('Nothing is staged');
  await page.visit('#/services');
  await page.reads(page.getByRole('main')).toContain('No service is shared');
  await page.visit('#/quotas');
  await page.reads(page.getByRole('main')).toContain('No quotas');
  for (const hash of [
    '#/release?namespace=travel&name=booking',
    '#/rollouts?namespace=travel',
    '#/services?namespace=travel',
    '#/search?kind=pods',
  ]) {
    await page.visit(hash);
    await page.reload();
    await page.reads(page.getByRole('alert')).toContain('You may not see this');
  }
});
