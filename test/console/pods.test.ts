import { expect, test } from 'vitest';
import { pullFleet } from '../agents/rig.ts';
import { useDemo } from '../support/demo-fixture.ts';
import * as make from '../support/objects.ts';
import { useBrowser } from './browser.ts';

const demo = useDemo();
const open = useBrowser();
const HUSH = 'hush-value';

/** Its second container has the image, and so the fault. */
function app(namespace, name, tag) {
  const web = make.deployment(namespace, name, 2);
  web.spec.template.spec.containers = [
    { name: 'proxy', image: 'proxy:1' },
    { name: 'app', image: `shop:${tag}`, args: [HUSH], env: [{ name: 'PASSWORD', value: HUSH }] },
  ];
  return web;
}

async function openPods(name, tag, { control, consoleLink, ns } = demo, cluster = 'member1') {
  const web = app(ns, name, tag);
  await control.create(web, make.policy(name, web, make.on(cluster)));
  await expect.poll(async () => (await control.get(web)).status?.replicas).toBe(2);
  const page = await open(consoleLink);
  const asked = [];
  page.on('request', (request) => /\/v1\/pod/.test(request.url()) && asked.push(new URL(request.url()).pathname));
  await page.visit(`#/workload?kind=deployment&namespace=${ns}&name=${name}`);
  await page.getByText(`Pods on ${cluster}`).focus();
  expect(asked).toEqual([]);
  await page.keyboard.press('Enter');
  return { page, asked, pods: page.locator('.copy-pods'), first: page.locator('.pod-list summary').first() };
}

const askAs = (token, query) =>
  demo.control.raw('GET', query, undefined, token && { authorization: `Bearer ${token}` });

test("the printed link follows a crash to its exit code, its previous run's log and its events", async () => {
  const { page, pods, first } = await openPods('a-workload-with-a-name-that-is-far-too-long-for-a-phone', 'broken');
  await page.reads(first).toMatch(/CrashLoopBackOff \d+ restarts? Container app exited with code 1$/);
  await first.press('Enter');
  await page.reads(page.getByRole('log')).toContain('FATAL cannot start without the schema');
  expect(await page.getByRole('button', { name: 'Previous run' }).getAttribute('aria-pressed')).toBe('true');
  await page.reads(pods).toContain('BackOff Back-off restarting failed container app');
  await page.passesAxe();
  await page.fitsPhone();

  await page.getByRole('link', { name: "Open this pod's page" }).click();
  await page.reads(page.getByRole('region', { name: 'Containers' })).toMatch(/proxy Running, ready.*code 1 \(Error\)/);
  await page.getByLabel('Container', { exact: true }).selectOption('proxy');
  await page.reads(page.getByRole('log')).toMatch(/^(?!.*FATAL).*INFO starting/);
  await page.passesAxe();
  await page.fitsPhone();
});

test.each([
  ['missing', 'ImagePullBackOff Container app cannot start: Back-off pulling image "shop:missing"'],
  ['unschedulable', 'Unschedulable 0/2 nodes are available: 2 Insufficient memory.'],
  ['forbidden', /It has no pods there\. FailedCreate Error creating: .* violates PodSecurity/],
])('the cause of an image tagged %s is shown', async (tag, cause) => {
  const { page, pods } = await openPods('web', tag);
  await page.reads(pods).toMatch(cause);
});

test('a log grows, has each line once, pauses, and stops when it is closed', async () => {
  const { page, asked, first } = await openPods('web', '1');
  await page.clock.install();
  await first.click();
  const times = () => page.locator('.log time').evaluateAll((all) => all.map((one) => Date.parse(one.dateTime)));
  const grows = async (from) => expect.poll(async () => (await times()).length).toBeGreaterThan(from);
  await grows(0);
  /** How often the log is asked for in the next minute of the page's time. */
  async function requestsInAMinute() {
    await page.clock.runFor(200);
    asked.length = 0;
    await page.clock.fastForward(60_000);
    await page.evaluate(() => fetch('icon.svg').then(() => undefined));
    return asked.filter((path) => path.endsWith('pod-log')).length;
  }
  await page.getByRole('button', { name: 'Pause' }).click();
  expect(await requestsInAMinute()).toBe(0);
  const before = await times();
  await page.getByRole('button', { name: 'Resume' }).click();
  await grows(before.length);
  const after = await times();
  expect(after).toEqual(after.map((_, index) => before[0] + 1000 * index));
  await page.getByText('Pods on member1').click();
  await page.getByRole('log').waitFor({ state: 'detached' });
  expect(await requestsInAMinute()).toBe(0);
});

test('the link is shown no variable, and gains neither the proxy nor a Secret; others need both rights', async () => {
  const { control, ns } = demo;
  const web = app(ns, 'web', 'broken');
  await control.create(web, make.policy('web', web, make.on('member1')));
  await demo.placed(web).toEqual({ member1: 2 });
  const link = demo.consoleLink.split('token=')[1];
  const place = `cluster=member1&namespace=${ns}`;
  const list = await askAs(link, `/admin/v1/pods?${place}&kind=deploy&name=web`);
  const { name } = JSON.parse(list.text).items[0];
  const pod = `/admin/v1/pod?${place}&name=${name}`;
  expect(list.text + (await askAs(link, pod)).text).toMatch(new RegExp(`^(?!.*${HUSH}).*shop:broken.*"pod":`));

  const proxy = `/apis/cluster.karmada.io/v1alpha1/clusters/member1/proxy/api/v1/namespaces/${ns}`;
  expect((await askAs(undefined, `${proxy}/pods/${name}`)).text).toContain(HUSH);
  const [, ann] = await demo.run('token', 'create', 'ann');
  const outcomes = [
    [link, `${proxy}/pods/${name}`, 403, 'clusters/proxy'],
    [link, `${proxy}/secrets`, 403, 'clusters/proxy'],
    [ann, pod, 403, 'clusters/proxy'],
    [link, `/admin/v1/pod?${place}&name=..`, 400, 'name: must match'],
    [link, `/admin/v1/pod?${place}&name=absent`, 404, 'member1: pods \\"absent\\" not found'],
    [link, `/admin/v1/pod-log?${place}&name=${name}&container=app&after=soon`, 400, 'after: must match'],
    [link, `/admin/v1/pods?cluster=member2&namespace=${ns}&kind=deploy&name=web`, 404, 'has no copy on member2'],
  ];
  for (const [token, path, code, text] of outcomes) {
    expect(await askAs(token, path), path).toMatchObject({ code, text: expect.stringContaining(text) });
  }
});

test('a Pull member shows the link nothing until it grants that, and says so when its agent has gone', async () => {
  const fleet = await pullFleet();
  const { member, agent } = await fleet.add('edge');
  const grant = (name, role) => ({
    apiVersion: 'rbac.authorization.k8s.io/v1',
    kind: 'ClusterRoleBinding',
    metadata: { name },
    roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: role },
    subjects: [{ kind: 'User', name: 'flotilla:console' }],
  });
  const role = (name, group, resources) => ({
    ...make.clusterRole(name),
    rules: [{ apiGroups: [group], resources, verbs: ['get', 'list'] }],
  });
  await fleet.control.create(role('proxy', 'cluster.karmada.io', ['clusters/proxy']), grant('link', 'proxy'));
  const { page, pods, first } = await openPods('web', 'broken', { ...fleet, ns: 'default' }, 'edge');
  await page.reads(pods).toMatch(/User "flotilla:console" cannot list resource "pods".*Sign in with flotilla console/);

  await member.create(role('pods', '', ['pods', 'pods/log']), grant('link', 'pods'));
  await page.reload();
  await page.getByText('Pods on edge').click();
  await first.click();
  await page.reads(page.getByRole('log')).toContain('FATAL');
  await page.reads(pods).toContain('Events could not be read');
  await agent.stop();
  await page.reads(pods).toMatch(/did not answer.*What follows was read .*CrashLoopBackOff/);
});
