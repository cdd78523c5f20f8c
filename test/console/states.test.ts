// What the console and the commands say while a cluster is drained, down or recovering.
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { temporaryDirectory, up } from '../support/flotilla.ts';
import { simulatedMember } from '../support/members.ts';
import * as make from '../support/objects.ts';
import { relayTo } from '../support/relay.ts';
import { useBrowser } from './browser.ts';

const { deployment, inOrder, on, policy } = make;
const FAR = 'far-away-behind-a-link-that-can-be-cut-eu-west-1';
const AGO = /(just now|\d+ (second|minute)s? ago)/.source;
const open = useBrowser();

let plane, control, link, ns;
const cleanups = [];
beforeAll(async () => {
  const directory = temporaryDirectory();
  const [east, west, far] = await Promise.all([simulatedMember(), simulatedMember(), simulatedMember()]);
  link = await relayTo([new URL(far.server).port]);
  plane = await up(directory.path, [
    ...['--cluster-status-update-frequency=200ms', '--cluster-failure-threshold=1s'],
    // A cluster that answers again stays Recovering.
    ...['--cluster-success-threshold=1h', '--resource-eviction-rate=50'],
  ]);
  cleanups.push(plane.stop, directory.remove, link.stop, east.stop, west.stop, far.stop);
  ({ control } = plane);
  await control.create(
    ...make.joining('east', east),
    ...make.joining('west', west),
    ...make.joining(FAR, { ...far, server: `https://${link.address}` }),
  );
  await vi.waitUntil(async () => (await ask('clusters?ready=true')).total === 3, 30_000);
});
afterAll(async () => {
  for (const cleanup of cleanups) await cleanup();
});
beforeEach(() => control.create(make.namespace((ns = make.uniqueName()))));

const ask = async (query) => JSON.parse((await control.raw('GET', `/admin/v1/${query}`)).text);
const printed = async (...args) => (await plane.run(...args))[1];
const healthy = (count) =>
  expect.poll(async () => (await ask(`workloads?namespace=${ns}&state=Healthy`)).total).toBe(count);
const workloadPage = (name, kind = 'deployment') => `#/workload?kind=${kind}&namespace=${ns}&name=${name}`;
const cardOn = (page, name) =>
  page.getByRole('listitem').filter({ has: page.getByRole('heading', { name, exact: true }) });
const region = (page, name) => page.getByRole('region', { name });

test('a drain shows the copies that still serve and its progress, and afterwards says "drained"', async () => {
  const [slow, quick, pinned] = [deployment(ns, 'slow', 4), deployment(ns, 'quick', 1), deployment(ns, 'pinned', 2)];
  const image = make.replacing('/spec/template/spec/containers/0/image', 'app:broken', { clusterNames: ['west'] });
  const broken = make.override('slow', slow, image);
  const failback = { annotations: { 'flotilla.dev/failback-after': '1h' } };
  await control.create(broken, slow, quick, pinned);
  await control.create(
    make.withMetadata(policy('slow', slow, inOrder('east', 'west')), failback),
    policy('quick', quick, inOrder('east', 'west')),
    policy('pinned', pinned, on('east')),
  );
  await healthy(3);
  onTestFinished(() => plane.run('uncordon', 'east'));
  await plane.run('drain', 'east', '--wait', '0');

  const page = await open(plane.consoleLink);
  await page
    .reads(cardOn(page, 'east'))
    .toMatch(
      /^east Ready, draining .* 1 of 3 workloads moved, and 1 cannot move .* 2 workloads \(\d leaving\), 6 replicas$/,
    );
  expect(await printed('status')).toMatch(
    /east +Ready,Draining .* 2 \(\d leaving\) +6 \(\d leaving\) +drain: 1 of 3 have left, and 1 cannot/,
  );
  await page.getByRole('link', { name: 'east', exact: true }).click();
  await page.reads(region(page, 'Drain')).toMatch(/pinned Deployment The copy on east stays, since nowhere else fits/);
  await page
    .reads(region(page, 'Its workloads'))
    .toMatch(/pinned Deployment \S+ \S+ 2\/2 .* slow Deployment \S+ \S+ 4\/4 Leaving/);
  await page.passesAxe();
  await page.fitsPhone();
  await page.visit('#/workloads?cluster=east');
  await page.reads(page.getByRole('row', { name: 'slow' })).toMatch(/4\/4 Leaving 0\/4 Unhealthy$/);

  await control.remove(broken);
  await control.remove(pinned);
  await page.visit('#/fleet');
  await page.reads(cardOn(page, 'east')).toMatch(/^east Ready, drained .* 0 workloads, 0 replicas$/);
  for (const name of ['slow', 'quick']) {
    await page.visit(workloadPage(name));
    await page.reads(region(page, 'From template to copies')).toMatch(new RegExp(`${name} .* east It was drained`));
    await page.reads(page.getByRole('main')).not.toContain('failed this workload');
  }
  expect(await printed('explain', 'deploy/slow', '-n', ns)).toMatch(/east .*it was drained;.* only by failback/);
});

test("a cordoned cluster's badge says so, and clusters can be filtered by status, mode and name", async () => {
  const page = await open(plane.consoleLink);
  const [badge, names] = [cardOn(page, 'west').locator('.badge'), page.getByRole('heading', { level: 3 })];
  await page.reads(badge).toBe('Ready');
  onTestFinished(() => plane.run('uncordon', 'west'));
  await plane.run('cordon', 'west');
  await page.reads(badge).toBe('Ready, cordoned');
  expect(await badge.getAttribute('class')).toBe('badge warn');

  await page.getByRole('button', { name: 'Cordoned 1' }).click();
  await page.reads(names).toBe('west');
  await page.getByLabel('Mode').selectOption('Pull');
  await page.reads(page.getByRole('main')).toContain('No cluster matches');
  await page.visit('#/fleet?search=EAS');
  await page.reads(names).toBe('east');
  await page.visit('#/cluster?name=nowhere');
  await page.reads(page.getByRole('main')).toContain('There is no such cluster');
});

test('events of one reason each have their own count', async () => {
  const web = deployment(ns, 'web', 2);
  await control.create(web, policy('web', web, inOrder('west')));
  const page = await open(plane.consoleLink);
  await page.visit(workloadPage('web'));
  const placements = region(page, 'Events').getByRole('cell', { name: 'Placed on' });
  await page.reads(placements).toMatch(/^Placed on west\W+2\W*$/);
  await control.patch(web, { spec: { replicas: 3 } });
  await page.reads(placements).toMatch(/west\W+3/);
  await control.patch(web, { spec: { replicas: 2 } });
  await page.reads(placements).toMatch(/^Placed on west\W+2\W* ×2 Placed on west\W+3[^×]*$/);
});

test("a CronJob's missing dependencies are named", async () => {
  const report = make.cronJob(ns, 'report');
  Object.assign(report.spec.jobTemplate.spec.template.spec, {
    serviceAccountName: 'reporter',
    volumes: [{ name: 'settings', configMap: { name: 'settings' } }],
  });
  await control.create(report, policy('report', report, on('west'), { propagateDeps: true }));
  const page = await open(plane.consoleLink);
  await page.visit(workloadPage('report', 'cronjob'));
  const missing = `ConfigMap ${ns}/settings, which is not on the control plane, and is missing on west`;
  await page.reads(region(page, 'Findings')).toContain(missing);
  expect(await printed('explain', 'cronjob/report', '-n', ns)).toContain(missing);
  await control.create(make.configMap(ns, 'settings'));
  await page
    .reads(region(page, 'Findings'))
    .toContain(
      `It is healthy on west. Its pods will use ServiceAccount ${ns}/reporter, which is not on the control plane`,
    );
});

test("an unreachable cluster's copies are Unknown with their last figures, and then it is Recovering", async () => {
  const web = deployment(ns, 'web', 4);
  await control.create(web, policy('web', web, on(FAR)));
  await healthy(1);
  link.cut();

  const page = await open(plane.consoleLink);
  await page.reads(cardOn(page, FAR)).toMatch(new RegExp(`Not ready .* Its figures are from ${AGO}`));
  await page.passesAxe();
  await page.fitsPhone();
  const unknown = new RegExp(`Unknown Was 4/4 ready ${AGO}`);
  await page.visit(`#/workloads?namespace=${ns}`);
  await page.reads(page.getByRole('cell').last()).toMatch(unknown);
  await page.visit(workloadPage('web'));
  await page.reads(region(page, 'From template to copies')).toMatch(unknown);
  expect(await printed('explain', 'deploy/web', '-n', ns)).toMatch(/ was 4\/4, \w+ ago +Unknown/);

  link.heal();
  await page.reads(region(page, 'Findings')).toContain(`It waits for ${FAR} to recover`);
  await page.reads(page.getByRole('main')).not.toContain('cluster is healthy');
  await page.visit('#/fleet');
  await page.reads(cardOn(page, FAR)).toMatch(/^\S+ Recovering .* It answers again/);
  expect(await printed('status')).toMatch(/ Recovering .*it answers again, and is not Ready yet/);
});
