import { newConsoleToken } from '@flotilla/auth';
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

// It starts a second control plane and an agent, which is slow on a busy machine.
test("a Pull cluster's card shows its agent", { timeout: 180_000 }, async () => {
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

test('a workload on more clusters than the matrix has columns lists its copies, those in trouble first', async () => {
  const asked = async () =>
    JSON.parse((await control.raw('GET', `/admin/v1/workloads?namespace=${ns}&clusterLimit=1`)).text);
  const broken = make.replacing('/spec/template/spec/containers/0/image', 'app:broken', { clusterNames: ['member2'] });
  await control.create(make.override('web', web, broken));
  await expect
    .poll(async () => (await asked()).items[0])
    .toMatchObject({ clusters: [{ name: 'member2', state: 'Unhealthy' }], moreClusters: 1 });
  const page = await open(demo.consoleLink);
  // The demo has too few clusters to pass the real limit.
  await page.route('**/admin/v1/workloads?*', (route) =>
    route.continue({
      url: route
        .request()
        .url()
        .replace(/clusterLimit=\d+/, 'clusterLimit=1'),
    }),
  );
  await page.visit(`#/workloads?namespace=${ns}`);
  await page.reads(page.getByRole('table')).toMatch(/^Workload State Copies web .* member2 0\/2 Unhealthy and 1 more$/);
});

const mirror = (targetCluster) => ({
  targetCluster,
  overriders: {
    imageOverrider: [{ component: 'Registry', operator: 'replace', value: 'mirror.example' }],
    annotationsOverrider: [{ operator: 'add', value: { key: 'hunter2' } }],
  },
});

test("a workload's overrides lead to their policies, and show what they change on each copy", async () => {
  const wide = { ...make.override(ns, web, make.replacing('/spec/replicas', 1)), kind: 'ClusterOverridePolicy' };
  await control.create(make.override('mirror', web, mirror({ clusterNames: ['member2'] })), {
    ...wide,
    metadata: { name: ns },
  });
  const page = await open(`${control.server}/console/#token=${control.token}`);
  await page.visit(workloadPage('web'));
  const changes = (one) => one.reads(one.getByRole('region', { name: 'What overrides change' }).getByRole('row'));
  const told = (value) =>
    `${ns} ClusterOverridePolicy member1 member2 Sets /spec/replicas to 1 mirror OverridePolicy · ${ns} member2 ` +
    `Sets the image registry to mirror.example Adds ${value} to the annotation key`;
  await changes(page).toBe(told('hunter2'));
  await page.getByRole('region', { name: 'From template to copies' }).getByRole('link', { name: 'mirror' }).click();
  await page.reads(page.getByRole('region', { name: 'What it changes' })).toMatch(/web .* it applies on member2$/);
  await page
    .reads(page.getByRole('region', { name: 'Rules' }))
    .toContain('Rule 1 member2 Sets the image registry to mirror.example');
  await page
    .reads(page.getByRole('region', { name: 'Clusters' }))
    .toMatch(/Targeted .* member2 Left out .* member1 member3$/);

  // The printed link may not read an override, which can hold a secret.
  const viewer = await open(demo.consoleLink);
  await viewer.visit(workloadPage('web'));
  await changes(viewer).toBe(told('a value that you may not read'));
  await viewer.getByRole('link', { name: ns, exact: true }).last().click();
  await viewer
    .reads(viewer.getByRole('region', { name: 'What it changes' }))
    .toMatch(/You may not read.* deployment\/web$/);
});

test('override and rollout policies are listed beside the others, and a release is a link away', async () => {
  const release = make.rolloutPolicy('web', web, { name: 'canary', ...on('member1') }, { name: 'rest' });
  await control.create(
    { ...release, spec: { ...release.spec, together: true, settle: '0s' } },
    make.override('web', web, mirror()),
    make.override('unused', deployment(ns, 'cart'), mirror()),
  );
  const page = await open(`${control.server}/console/#token=${control.token}`);
  await page.visit(`#/policies?namespace=${ns}`);
  const kinds = (one) => one.reads(one.getByRole('rowheader'));
  const named = (...all) => all.map((one) => `${one}Policy · ${ns}`).join(' ');
  await kinds(page).toBe(named('unused Override', 'web Propagation', 'web Override', 'web Rollout'));
  await page.reads(page.getByRole('table')).toMatch(/Nothing( .* deployment\/web){3}$/);
  await page.getByRole('button', { name: 'Rollout 1' }).click();
  await kinds(page).toBe(named('web Rollout'));
  await page.getByRole('link', { name: 'web', exact: true }).click();
  await page
    .reads(page.getByRole('main'))
    .toMatch(/It stages 1 template.* canary → rest .* stage canary member1 .* stage rest member2 member3$/);
  await page.getByRole('link', { name: 'the release web' }).click();
  await page.reads(page.getByRole('region', { name: 'Rollout' })).toContain('canary');

  const viewer = await open(demo.consoleLink);
  await viewer.visit(`#/policies?namespace=${ns}`);
  await kinds(viewer).toBe(named('web Propagation', 'web Override', 'web Rollout'));
  const { items } = JSON.parse((await control.raw('GET', `/admin/v1/policies?namespace=${ns}`)).text);
  expect(items.map(({ kind }) => kind)).toEqual(['PropagationPolicy']);
});

test("a time in the server's words is local and relative", async () => {
  await control.create(
    make.rolloutPolicy('web', web, { name: 'canary', ...on('member1'), soak: '150m' }, { name: 'rest' }),
  );
  await demo.binding(web, ({ status }) => status?.rollout?.phase).toBe('Complete');
  await control.patch(web, { spec: { template: { spec: { containers: [{ name: 'main', image: 'app:2' }] } } } });
  await demo.binding(web, ({ status }) => status.rollout.phase).toBe('Soaking');
  const until = new Date(/until (\S+)/.exec((await control.get(make.bindingOf(web))).status.rollout.message)[1]);
  const timeZone = 'Asia/Kolkata';
  const clock = until.toLocaleTimeString('en-GB', { timeZone, timeStyle: 'short' });
  const page = await open(demo.consoleLink, { timezoneId: timeZone, locale: 'en-GB' });
  for (const hash of [
    workloadPage('web'),
    `#/workloads?namespace=${ns}`,
    `#/policy?namespace=${ns}&name=web`,
    `#/rollouts?namespace=${ns}`,
  ]) {
    await page.visit(hash);
    await page.reads(page.getByRole('main')).toMatch(new RegExp(`soaks until [^()]*${clock}[:\\d]* \\(in 2 hours\\)`));
    await page.reads(page.getByRole('main')).not.toMatch(/\dT\d\d:/);
  }
});

test('with long names, each page fits a phone and passes axe', async () => {
  const name = `${'checkout'.repeat(7)}-end`;
  const long = deployment(ns, name, 3);
  await control.create(
    long,
    policy(name, long, evenly),
    make.override(name, long, mirror()),
    make.rolloutPolicy(name, long, { name: 'all' }),
    deployment(ns, `stray-${name.slice(8)}`, 1),
  );
  const page = await open(`${control.server}/console/#token=${control.token}`, {
    viewport: { width: 390, height: 844 },
  });
  for (const [hash, text] of [
    [`#/workloads?namespace=${ns}`, 'member3 1/1'],
    [workloadPage(name), 'What overrides change'],
    [`#/policies?namespace=${ns}`, 'Stages: all'],
    [`#/policy?namespace=${ns}&name=${name}`, 'What it holds'],
    [`#/override?namespace=${ns}&name=${name}`, 'What it changes'],
    [`#/rollout-policy?namespace=${ns}&name=${name}`, 'What it stages'],
  ]) {
    await page.visit(hash);
    await page.reads(page.getByRole('main')).toContain(text);
    await page.fitsPhone();
    await page.passesAxe();
    // Nothing has to be scrolled sideways, and no column is squeezed to a few letters.
    const faults = await page
      .locator('html, .scroller, .wide, tbody th')
      .evaluateAll((all) =>
        all
          .filter((one) => one.scrollWidth > one.clientWidth || (one.clientWidth < 150 && one.clientHeight > 100))
          .map((one) => one.outerHTML),
      );
    expect(faults).toEqual([]);
  }
  await page.setViewportSize({ width: 1280, height: 720 });
  await page.visit(`#/workloads?namespace=${ns}`);
  await page.reads(page.getByRole('columnheader')).toBe('Workload State member1 member2 member3');
  const isWhole = (heading) => heading.scrollWidth <= heading.clientWidth;
  expect(await page.getByRole('rowheader', { name }).evaluate(isWhole)).toBe(true);
  await page.passesAxe();
  await page.getByRole('button', { name: 'Sign out' }).click();
  await page.reads(page.getByRole('heading')).toBe('Sign in to Flotilla');
  await page.passesAxe();
  await page.fitsPhone();
});

test('the keyboard alone goes through the pages in order, with its focus in sight, and changes the theme', async () => {
  const page = await open(demo.consoleLink, { colorScheme: 'dark' });
  const background = () => page.evaluate('getComputedStyle(document.documentElement).backgroundColor');
  async function press(key) {
    await page.keyboard.press(key);
    const { name, isMarked } = await page.locator(':focus').evaluate((element) => {
      const { outlineStyle, clipPath } = element.ownerDocument.defaultView.getComputedStyle(element);
      return {
        name: element.ariaLabel ?? element.textContent,
        isMarked: outlineStyle === 'solid' && clipPath === 'none',
      };
    });
    expect(isMarked, `the focus on ${name} is visible`).toBe(true);
    return name;
  }
  /** Follows what it reaches, and gives the stops on the way. */
  async function tabTo(text, key = 'Tab') {
    const stops = [];
    while (stops.at(-1) !== text && stops.length < 30) stops.push(await press(key));
    expect(stops.at(-1)).toBe(text);
    await page.keyboard.press('Enter');
    return stops;
  }
  const isAt = (title) => page.reads(page.locator('h1:focus')).toBe(title);
  await isAt('Fleet');
  const sections = await page.getByRole('navigation', { name: 'Sections' }).getByRole('link').allInnerTexts();
  expect((await tabTo('Skip to content', 'Shift+Tab')).reverse()).toEqual([
    'Skip to content',
    ...sections,
    'Switch to light',
    'Sign out',
  ]);
  await isAt('Fleet');
  await tabTo('Workloads', 'Shift+Tab');
  await isAt('Workloads');
  await page.keyboard.type(`/${ns}/WE`);
  await page
    .reads(page.getByRole('row'))
    .toMatch(/^Workload State member1 member2 web .* Healthy 2\/2 Healthy 2\/2 Healthy$/);
  expect(await tabTo('web')).toEqual(['Namespace', 'Healthy 1', 'Workloads by cluster', 'web']);
  await isAt('web');
  await tabTo('Policies', 'Shift+Tab');
  await isAt('Policies');
  await page.keyboard.type(`/${ns}/`);
  await page.reads(page.getByRole('rowheader')).toBe(`web PropagationPolicy · ${ns}`);
  await tabTo('web');
  await page.reads(page.getByRole('region', { name: 'What it holds' })).toContain('web');
  await isAt('web');
  expect(await background()).toBe('rgb(14, 17, 24)');
  await tabTo('Switch to light', 'Shift+Tab');
  await expect.poll(background).toBe('rgb(245, 246, 249)');
});

test('an expired token says how to get a new link, which signs the open tab in on the page that it was on', async () => {
  await control.create(make.roleBinding(ns, 'view', ns));
  const [, token] = await demo.run('token', 'create', ns, '--ttl', '1h');
  const base = demo.consoleLink.split('#')[0];
  const page = await open(`${base}#token=${token}`);
  await page.visit(workloadPage('web'));
  await page.reads(page.getByRole('banner')).toContain(ns);
  await page.reads(page.locator('h1')).toBe('web');
  const stored = { apiVersion: 'flotilla.dev/v1alpha1', kind: 'AccessToken', metadata: { name: ns } };
  await control.patch(stored, { spec: { expiresAt: new Date(Date.now() + 1000).toISOString().replace(/\.\d+/, '') } });
  await page
    .reads(page.getByRole('main'))
    .toMatch(/You have been signed out: the token expired at .*\(.*\)\. For a new link, run flotilla console/);

  for (const [link, user] of [
    [demo.consoleLink, 'flotilla:console'],
    [`${base}#token=${control.token}`, 'admin'],
  ]) {
    await page.goto(link);
    await page.reads(page.getByRole('banner')).toContain(user);
    await page.reads(page.locator('h1')).toBe('web');
    expect(page.url()).toBe(base + workloadPage('web'));
  }
  const yesterdays = await open(`${base}#token=${newConsoleToken(control.token, Date.now() - 27 * 3_600_000)}`);
  await yesterdays
    .reads(yesterdays.getByRole('alert'))
    .toMatch(/^That was refused: the token expired at .*\(3 hours ago\)\.$/);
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

test('a long list comes a page at a time while it changes, and the back button returns to the same place', async () => {
  const many = (n) => deployment(ns, `many-${n}`, 1);
  await inParallel(80, (n) => control.create(many(n + 10)));
  const page = await open(demo.consoleLink);
  await page.visit(`#/workloads?namespace=${ns}`);
  const [pager, names] = [
    page.getByRole('navigation', { name: 'Pages' }),
    page.getByRole('rowheader').getByRole('link'),
  ];
  const range = (from, to) => Array.from({ length: to - from + 1 }, (_, n) => `many-${from + n}`).join(' ');
  const scrolled = () => page.evaluate('Math.round(scrollY)');
  await page.getByRole('searchbox').fill('many');
  await page.getByRole('button', { name: 'Not propagated' }).click();
  await page.reads(pager).toBe('50 of 80 Next page');
  await page.reads(names).toBe(range(10, 59));
  await page.getByRole('link', { name: 'Next page' }).scrollIntoViewIfNeeded();
  const endOfFirst = await scrolled();
  await page.getByRole('link', { name: 'Next page' }).click();
  await page.reads(names).toBe(range(60, 89));
  expect(await scrolled()).toBe(0);

  // What comes and goes on the first page moves nothing onto this one, or off it.
  await Promise.all([control.remove(many(10)), control.remove(many(11)), control.create(many(90))]);
  await page.reads(pager).toBe('31 of 79 First page');
  await page.reads(names).toBe(range(60, 90));

  await page.getByRole('link', { name: 'many-85' }).scrollIntoViewIfNeeded();
  const position = await scrolled();
  expect(Math.min(position, endOfFirst)).toBeGreaterThan(500);
  await page.getByRole('link', { name: 'many-85' }).click();
  await page.reads(page.getByRole('region', { name: 'Findings' })).toContain('policy');
  await page.goBack();
  await page.reads(names).toBe(range(60, 90));
  await expect.poll(scrolled).toBe(position);
  expect(await page.getByRole('searchbox').inputValue()).toBe('many');
  await page.reads(page.getByRole('button', { pressed: true })).toBe('Not propagated 79');
  await page.goBack();
  await page.reads(names).toBe(range(12, 61));
  await expect.poll(scrolled).toBe(endOfFirst);

  await page.goForward();
  await inParallel(31, (n) => control.remove(many(n + 60)));
  await page.reads(pager).toBe('The list has changed, and all 48 are now on earlier pages. First page');
  await page.reads(page.getByRole('heading', { level: 2 })).toBe('');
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
  await page.route('**/admin/v1/all-policies?*', (route) => held.then(() => route.continue()));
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
