import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { useDemo } from '../support/demo-fixture.ts';
import * as make from '../support/objects.ts';
import { auditFromNow, awaitingApproval, imageOf, userWith } from '../support/staged.ts';
import { useBrowser } from './browser.ts';

const demo = useDemo();
const open = useBrowser();

let adminLink;
beforeAll(async () => void ([, adminLink] = await demo.run('console', '--local')));

const linkOf = ({ token }) => demo.consoleLink.replace(/#.*/, `#token=${token}`);
const workloadPage = () => `#/workload?kind=deployment&namespace=${demo.ns}&name=web`;

async function openAt(link, hash) {
  const page = await open(link, { ignoreHTTPSErrors: false });
  await page.visit(hash);
  const [actions, dialog] = [page.getByRole('group', { name: 'Actions' }), page.getByRole('dialog')];
  const button = (name, within = actions) => within.getByRole('button', { name, exact: true }).first();
  return Object.assign(page, {
    actions,
    dialog,
    button,
    confirm: (name) => button(name, dialog).click(),
    focused: () => page.reads(page.locator(':focus')),
  });
}

test('a stage is approved once by a double click, as the user, after a preview of where it leads', async () => {
  const { images, rollout } = await awaitingApproval(demo);
  const user = await userWith(demo, demo.ns, 'edit');
  const [page, audited] = [await openAt(linkOf(user), workloadPage()), auditFromNow(demo)];

  await page.button('Approve eu').click();
  await page.reads(page.dialog).toContain('Approve stage eu for revision 2 of deployment/web?');
  await page
    .reads(page.dialog)
    .toMatch(
      /Stage us needs approval.*member1 keeps revision 2 member2 revision 1 → revision 2 member3 keeps revision 1 1 workload would change .*member2 is updated .*image "app:1" → "app:2"/,
    );
  await page.passesAxe();
  await page.fitsPhone();
  await images(2, 1, 1);

  await page.button('Approve eu', page.dialog).evaluate((button) => [button.click(), button.click()]);
  await page.focused().toBe('Stage eu is approved for revision 2.');
  await images(2, 2, 1);
  await rollout().toMatchObject({ stages: [{}, { name: 'eu', approvedBy: user.name }, { awaitsApproval: true }] });
  await audited().toEqual([`${user.name} create rolloutapprovals 201`]);
});

test('a workload is paused, resumed and undone', async () => {
  const { web, images, rollout } = await awaitingApproval(demo);
  const [page, audited] = [await openAt(adminLink, workloadPage()), auditFromNow(demo)];

  await page.button('Pause').click();
  await page.reads(page.dialog).toMatch(/Paused at stage eu.*member2 keeps revision 1.*No workload would change/);
  await page.confirm('Pause');
  await rollout().toMatchObject({ phase: 'Paused' });

  await page.button('Resume').click();
  await page.reads(page.dialog).toMatch(/Stage eu needs approval.*No workload would change/);
  await page.confirm('Resume');
  await rollout().toMatchObject({ phase: 'AwaitingApproval' });

  await page.button('Undo').click();
  await page.reads(page.dialog).toMatch(/back from revision 2 to 1\?.*member1 is updated .*image "app:2" → "app:1"/);
  await page.confirm('Undo');
  await images(1, 1, 1);
  await demo.read(web, imageOf).toBe('app:1');
  await audited().toEqual([...Array(3).fill('admin patch resourcebindings 200'), 'admin update deployments 200']);
});

test("a release's revision that came after the preview is not approved, and the release can be undone", async () => {
  const { images, ship } = await awaitingApproval(demo, { together: true });
  const page = await openAt(adminLink, `#/release?namespace=${demo.ns}&name=shop`);

  await page.button('Approve eu').click();
  await page.reads(page.dialog).toMatch(/revision 2 of release\/shop.*member2 revision 1 → revision 2/);
  await ship(3);
  const audited = auditFromNow(demo);
  await page.confirm('Approve eu');
  await page
    .reads(page.dialog.getByRole('alert'))
    .toContain('This was refused: release/shop has changed since you saw it. It is at revision 3');
  await page.button('Cancel', page.dialog).click();
  await images(3, 1, 1);

  await page.reload();
  await page.button('Undo').click();
  await page.reads(page.dialog).toMatch(/back from revision 3 to 1\?.*member1 is updated .*image "app:3" → "app:1"/);
  await page.confirm('Undo');
  await images(1, 1, 1);
  await audited().toEqual(['admin patch rolloutpolicies 200']);
});

test('a cluster is cordoned, drained and uncordoned by keyboard', async () => {
  const [web, pinned, agent] = ['web', 'pinned', 'agent'].map((name) => make.deployment(demo.ns, name, 4));
  await demo.control.create(
    make.policy('web', web, { ...make.on('member2', 'member3'), ...make.evenly }),
    make.policy('pinned', pinned, make.on('member3')),
    make.policy('agent', agent, make.on('member1', 'member3')),
    ...[web, pinned, agent],
  );
  await demo.placed(web).toEqual({ member2: 2, member3: 2 });
  await demo.placed(agent).toEqual({ member1: 4, member3: 4 });
  const [page, audited] = [await openAt(adminLink, '#/cluster?name=member3'), auditFromNow(demo)];
  const taints = () => demo.read(make.cluster('member3'), ({ spec }) => spec.taints?.map(({ key }) => key));
  const change = (name) =>
    page.reads(page.dialog.getByRole('listitem').filter({ hasText: `${name} Deployment · ${demo.ns}` }));
  async function confirm() {
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
  }

  onTestFinished(() => demo.control.patch(make.cluster('member3'), { spec: { taints: null } }));
  await page.button('Drain').press('Enter');
  await page.focused().toBe('Cancel');
  await page.keyboard.press('Escape');
  await page.focused().toBe('Drain');

  await page.button('Cordon').press('Enter');
  await page.reads(page.dialog).toMatch(/Cordon member3\?.*No workload would change/);
  await confirm();
  await page.focused().toBe('member3 is cordoned.');
  await taints().toEqual(['flotilla.dev/cordoned']);

  await page.button('Drain').press('Enter');
  await change('web').toContain('member2 2 → 4 replicas member3 loses its copy with 2 replicas');
  await change('pinned').toMatch(/The copy on member3 stays(?!.*loses its copy)/);
  await page.passesAxe();
  await page.fitsPhone();
  await confirm();
  await demo.placed(web).toEqual({ member2: 4 });
  await demo.placed(agent).toEqual({ member1: 4 });
  await demo.placed(pinned).toEqual({ member3: 4 });

  await page.button('Uncordon').press('Enter');
  await change('agent').toContain('member3 gets a copy with 4 replicas');
  await confirm();
  await taints().toBeUndefined();
  await demo.placed(agent).toEqual({ member1: 4, member3: 4 });
  await audited().toEqual(Array(3).fill('admin patch clusters 200'));
});

test('without a preview the dialog says why, and the action still works', async () => {
  const page = await openAt(adminLink, '#/cluster?name=member1');
  onTestFinished(() => demo.control.patch(make.cluster('member1'), { spec: { taints: null } }));
  await page.route('**/preview?*', (route) => route.abort());
  await page.button('Cordon').click();
  await page.reads(page.dialog).toContain('There is no preview. The control plane does not answer.');
  await page.confirm('Cordon');
  await demo.read(make.cluster('member1'), ({ spec }) => spec.taints?.length).toBe(1);
});

test('a user without the right, and the link that up prints, are told why they cannot act', async () => {
  await awaitingApproval(demo, { restrictApproval: true });
  const enabled = (page) => page.reads(page.actions.getByRole('button', { disabled: false }));

  const editor = await userWith(demo, demo.ns, 'edit');
  const page = await openAt(linkOf(editor), workloadPage());
  await page
    .reads(page.actions)
    .toContain(`You may not approve: User "${editor.name}" cannot approve resource "rolloutpolicies"`);
  await enabled(page).toBe('Pause Undo');
  await page.button('Approve eu').press('Enter');
  expect(await page.dialog.count()).toBe(0);

  const readOnly = await openAt(demo.consoleLink, workloadPage());
  const hint = 'This link can only look. To act, open the link that flotilla console --local prints.';
  await readOnly.reads(readOnly.actions).toBe(`Approve eu Pause Undo ${hint}`);
  await enabled(readOnly).toBe('');
  await readOnly.visit('#/cluster?name=member1');
  await readOnly.reads(readOnly.actions).toBe(`Cordon Drain ${hint}`);
  await enabled(readOnly).toBe('');
  await readOnly.passesAxe();
});
