import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { pullFleet } from '../agents/rig.ts';
import { useDemo } from '../support/demo-fixture.ts';
import { temporaryDirectory, up } from '../support/flotilla.ts';
import { inParallel } from '../support/in-parallel.ts';
import * as make from '../support/objects.ts';
import { multiClusterService, sliceOf } from '../support/services.ts';
import { addTeam } from '../support/team.ts';
import { useBrowser } from './browser.ts';

const { deployment, evenly, on, policy } = make;
const demo = useDemo();
const open = useBrowser();

let control, ns, web;
beforeEach(async () => {
  ({ control, ns } = demo);
  web = deployment(ns, 'web', 4);
  await control.create(web, policy('web', web, { ...on('member1', 'member2'), ...evenly }));
});
const workloadPage = (name) => `#/workload?kind=deployment&namespace=${ns}&name=${encodeURIComponent(name)}`;

test('the printed link opens the fleet signed in, and it follows a cordon', async () => {
  const page = await open(demo.consoleLink);
  const card = page.getByRole('listitem').filter({ has: page.getByRole('heading', { name: 'member3' }) });
  await page.reads(card).toMatch(/Ready.*CPU 64 of 64 cores free Memory 256 of 256 GiB free/);
  expect(page.url()).not.toContain('token');
  await demo.run('cordon', 'member3');
  await page.reads(card).toContain('flotilla.dev/cordoned:NoSchedule');
  await demo.run('uncordon', 'member3');
  await page.reads(card).not.toContain('cordoned');
});

test("a Pull cluster's card shows its agent", async () => {
  const fleet = await pullFleet();
  await fleet.invite('waiting');
  await fleet.add('edge');
  await fleet.control.patch(make.cluster('edge'), {
    metadata: { annotations: { 'flotilla.dev/max-capacity': 'cpu=64,pods=500' } },
  });
  const page = await open(fleet.consoleLink);
  const card = (name) => page.getByRole('listitem').filter({ has: page.getByRole('heading', { name }) });
  await page
    .reads(card('edge'))
    .toMatch(/Ready.*Agent version \d+\.\d+\.\d+ Last contact .* Certificate expires in \d+ days/);
  await page.reads(card('waiting')).toMatch(/No agent has joined yet.*Last contact None yet/);
  await page.visit('#/cluster?name=edge');
  await page
    .reads(page.getByRole('region', { name: 'Agent' }))
    .toMatch(/version \d.* Capacity limit cpu=64, pods=500$/);
});

test('the matrix shows replicas and health, as they change, and what no policy holds', async () => {
  const page = await open(demo.consoleLink);
  await page.visit(`#/workloads?namespace=${ns}`);
  const table = page.getByRole('table');
  await page.reads(table).toBe(`Workload State member1 member2 web Deployment · ${ns} Healthy 2/2 Healthy 2/2 Healthy`);
  await control.create(
    deployment(ns, 'stray', 1),
    make.override(
      'web',
      web,
      make.replacing('/spec/template/spec/containers/0/image', 'app:broken', { clusterNames: ['member2'] }),
    ),
  );
  await control.patch(web, { spec: { replicas: 6 } });
  await page
    .reads(table)
    .toMatch(/stray .* Not propagated .* web .* not healthy on member2 3\/3 Healthy 0\/3 Unhealthy$/);
  await page.getByRole('button', { name: 'Not propagated' }).click();
  await page.reads(page.getByRole('rowheader')).toBe(`stray Deployment · ${ns}`);
});

test("a shared Service's page has each cluster's endpoints on one line", async () => {
  const api = make.service(ns, 'api');
  await demo.members.member1.create(sliceOf(api, 'api-1', '10.1.0.1', '!10.1.0.2'));
  await control.create(api, multiClusterService(api, ['member1'], ['member2']));
  const page = await open(demo.consoleLink);
  await page.visit(`#/workload?kind=service&namespace=${ns}&name=api`);
  const card = page.getByRole('region', { name: 'Across clusters' });
  await page.reads(card.getByRole('table')).toMatch(/^member1 1 of 2 ready .* member2 1 from others It is up to date$/);
  expect((await card.getByRole('row').first().boundingBox()).height).toBeLessThan(50);
});

test("a workload's page draws its way, its rollout and its events", async () => {
  await control.create(
    policy('rival', web, {}, { priority: -1 }),
    make.rolloutPolicy('web', web, { name: 'canary', ...on('member1'), deadline: '1s' }),
  );
  const page = await open(demo.consoleLink);
  await page.visit(workloadPage('web'));
  await page
    .reads(page.getByRole('region', { name: 'From template to copies' }))
    .toMatch(
      /web 4 replicas .* web It holds the template .* rival It has a lower priority .* member1 2 replicas Healthy 2 of 2 ready .* member3 It did not match/,
    );
  await page.reads(page.getByRole('region', { name: 'Rollout' })).toContain('Complete');
  await control.patch(web, { spec: { template: { spec: { containers: [{ name: 'main', image: 'app:broken' }] } } } });
  await page
    .reads(page.getByRole('region', { name: 'Rollout' }))
    .toMatch(/Halted .* member1 Not healthy Revision 2 .* member2 Held back Revision 1/);
  await page
    .reads(page.getByRole('region', { name: 'Findings' }))
    .toContain(`flotilla rollout undo deployment/web -n ${ns}`);
  await page.reads(page.getByRole('region', { name: 'Events' })).toContain('RolloutHalted');
});

test('whoever may read overrides is shown those that nearly apply', async () => {
  await control.create(make.override('typo', deployment(ns, 'wev'), make.replacing('/spec/replicas', 1)));
  const page = await open(`${control.server}/console/#token=${control.token}`);
  await page.visit(workloadPage('web'));
  await page
    .reads(page.getByRole('region', { name: 'Overrides that do not apply' }))
    .toMatch(/typo .* It selects the name wev, not web/);
});

test('policies show what they hold, and why one holds nothing', async () => {
  await control.create(
    policy('typo', deployment(ns, 'wbe'), {}),
    policy('old', { ...web, apiVersion: 'apps/v1beta1' }, {}),
  );
  const page = await open(demo.consoleLink);
  await page.visit(`#/policies?namespace=${ns}`);
  await page.reads(page.getByRole('table')).toMatch(/old .* Nothing typo .* Nothing web .* deployment\/web$/);
  await page.getByRole('link', { name: 'old', exact: true }).click();
  await page
    .reads(page.getByRole('region', { name: 'What it loses' }))
    .toContain('It selects apiVersion apps/v1beta1, and the object is apps/v1');
});

test('the keyboard alone finds a workload and opens it, and changes the theme', async () => {
  const page = await open(demo.consoleLink, { colorScheme: 'dark' });
  const background = () => page.evaluate('getComputedStyle(document.documentElement).backgroundColor');
  const tabTo = async (text, key = 'Tab') => {
    for (let presses = 0; presses < 30; presses++) {
      await page.keyboard.press(key);
      if ((await page.evaluate('document.activeElement.ariaLabel ?? document.activeElement.textContent')) === text) {
        return page.keyboard.press('Enter');
      }
    }
    throw new Error(`the keyboard does not reach ${text}`);
  };
  await page.reads(page.locator('h1:focus')).toBe('Fleet');
  await tabTo('Workloads', 'Shift+Tab');
  await page.reads(page.locator('h1:focus')).toBe('Workloads');
  await page.keyboard.type(`/${ns}/WE`);
  await page.reads(page.getByRole('rowheader')).toBe(`web Deployment · ${ns}`);
  await tabTo('web');
  await page.reads(page.locator('h1:focus')).toBe('web');
  expect(await background()).toBe('rgb(14, 17, 24)');
  await tabTo('Switch to light', 'Shift+Tab');
  await expect.poll(background).toBe('rgb(245, 246, 249)');
});

test('a search takes a name as kubectl writes it, and stray spaces', async () => {
  await control.create(deployment(ns, 'cart', 1));
  const page = await open(demo.consoleLink);
  await page.visit(`#/workloads?namespace=${ns}`);
  for (const [text, name] of [
    ['deployment/web', 'web'],
    ['cart ', 'cart'],
    [' deploy/web', 'web'],
  ]) {
    await page.getByRole('searchbox').fill(text);
    await page.reads(page.getByRole('rowheader')).toBe(`${name} Deployment · ${ns}`);
  }
});

test("in an outage the last rows stay, but not under another namespace's name", async () => {
  const page = await open(demo.consoleLink);
  await page.visit(`#/workloads?namespace=${ns}`);
  const rows = page.getByRole('rowheader');
  await page.reads(rows).toBe(`web Deployment · ${ns}`);
  await page.route('**/admin/v1/**', (route) => route.abort());
  await control.patch(web, { spec: { replicas: 6 } });
  await page.reads(page.getByRole('main')).toMatch(/^Not connected.* web Deployment/);
  await page.getByRole('combobox').selectOption('default');
  await page.reads(rows).toBe('');
});

test('a tenant signs in over TLS, sees only their namespace, and is signed out by a revocation', async () => {
  await control.create(make.roleBinding(ns, 'view', ns));
  const [, token] = await demo.run('token', 'create', ns);
  const page = await open(`${control.server}/console`);
  const signIn = (text) =>
    page
      .getByLabel('Token')
      .fill(text)
      .then(() => page.keyboard.press('Enter'));
  await signIn('wrong');
  await page.reads(page.getByRole('alert')).toContain('That was refused');
  await signIn(token);
  await page.reads(page.getByRole('rowheader')).toBe(`web Deployment · ${ns}`);
  await page.reads(page.getByRole('navigation', { name: 'Sections' })).toMatch(/^Workloads .*Policies/);
  await page.reads(page.getByRole('option')).toBe(ns);
  for (const hash of [
    '#/fleet',
    '#/workload?kind=deploy&namespace=default&name=web',
    '#/policy?namespace=default&name=web',
  ]) {
    await page.visit(hash);
    await page.reads(page.getByRole('alert')).toContain('You may not see this');
  }
  await demo.run('token', 'revoke', ns);
  await page.reads(page.getByRole('heading')).toBe('Sign in to Flotilla');
});

test("users' text stays text", async () => {
  const name = '<img src=x onerror=alert(1)>#&name=`x`';
  const role = { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'Role', metadata: { namespace: ns, name } };
  await control.create(role, policy('role', role, on('member1')));
  const page = await open(demo.consoleLink);
  await page.visit(`#/workloads?namespace=${ns}`);
  await page.getByRole('link', { name }).click();
  await page.reads(page.getByRole('region', { name: 'Findings' })).toBe('It is healthy on member1.');
  expect([await page.locator('h1').innerText(), await page.locator('main img').count()]).toEqual([name, 0]);
});

test('a long list comes a page at a time', async () => {
  await inParallel(60, (n) => control.create(deployment(ns, `many-${n}`, 1)));
  const page = await open(demo.consoleLink);
  await page.visit(`#/workloads?namespace=${ns}`);
  await page.reads(page.getByRole('navigation', { name: 'Pages' })).toBe('50 of 61 Next page');
  await page.getByRole('link', { name: 'Next page' }).click();
  await page.reads(page.getByRole('navigation', { name: 'Pages' })).toBe('11 of 61 First page');
});

test('it says when it is loading, when there is nothing, and when the control plane has gone', async () => {
  const directory = temporaryDirectory();
  const bare = await up(directory.path);
  onTestFinished(() => bare.stop().then(directory.remove));
  const page = await open(bare.consoleLink);
  const main = page.getByRole('main');
  await page.reads(main).toContain('No cluster has joined');

  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route('**/admin/v1/policies?*', (route) => held.then(() => route.continue()));
  await page.visit('#/policies');
  await page.getByRole('status', { name: 'Loading' }).waitFor();
  release();
  await page.reads(main).toContain('No policies yet');
  await page.visit(workloadPage('web'));
  await page.reads(main).toContain(`There is no Deployment ${ns}/web`);
  await page.visit('#/workloads');
  await page.reads(main).toContain('No workloads yet');
  await bare.stop();
  await page.reads(main).toMatch(/^Not connected.* No workloads yet/);
});

test('a team sees its own namespace by the link that it prints, and no other', async () => {
  const team = await addTeam(demo);
  const catalog = deployment('books', 'catalog', 2);
  await team.api.create(catalog, policy('catalog', catalog, on('member1')));
  const page = await open((await team.run('console'))[1]);
  await page.reads(page.getByRole('table')).toContain('catalog Deployment · books Healthy 2/2');
  await page.reads(page.getByRole('navigation', { name: 'Sections' })).toMatch(/^Workloads .*Policies/);
  await page.getByRole('link', { name: 'catalog' }).click();
  await page.reads(page.getByRole('main')).toMatch(/Healthy.*member1/);
  await page.getByRole('link', { name: 'Policies' }).click();
  await page.reads(page.getByRole('rowheader')).toBe('catalog PropagationPolicy · books');
  await page.visit(workloadPage('web'));
  await page.reads(page.getByRole('main')).toContain(`in the namespace "${ns}"`);
});
