import { expect, test } from 'vitest';
import { federatedHpa } from '../support/autoscalers.ts';
import { useDemo } from '../support/demo-fixture.ts';
import * as make from '../support/objects.ts';
import { useBrowser } from './browser.ts';

const demo = useDemo();
const open = useBrowser();
const { deployment, evenly, on, policy } = make;

const as = (token) => ({ authorization: `Bearer ${token}` });
const pathTo = ({ metadata }) => `/apis/apps/v1/namespaces/${metadata.namespace}/deployments/${metadata.name}`;

async function tokenOf(user, role) {
  await demo.control.create(make.roleBinding(demo.ns, role, user));
  return (await demo.run('token', 'create', user))[1];
}

/** The oldest first, each as its author and its message. */
async function timeline(query, headers) {
  const { code, text } = await demo.control.raw(
    'GET',
    `/admin/v1/timeline?namespace=${demo.ns}&${query}`,
    undefined,
    headers,
  );
  const authorOf = (one) => [one.impersonator, one.user, one.service, one.onBehalfOf].filter(Boolean).join(' ');
  return (
    JSON.parse(text)
      .items?.map((one) => `${authorOf(one)}: ${one.message}`)
      .reverse() ?? code
  );
}
const ofWeb = (headers) => expect.poll(() => timeline('kind=deploy&name=web', headers));
const inOrder = (...lines) =>
  expect.toSatisfy((all) => all.filter((one) => lines.includes(one)).join() === lines.join());

test("a drain is on the workload's page and the cluster's, with who began it and what moved", async () => {
  const { control, ns } = demo;
  const web = deployment(ns, 'web', 4);
  await control.create(policy('web', web, { ...on('member1', 'member2'), ...evenly }), web);
  await demo.placed(web).toEqual({ member1: 2, member2: 2 });
  const page = await open(demo.consoleLink);
  await page.visit(`#/workload?kind=deployment&namespace=${ns}&name=web`);
  await demo.run('drain', 'member1');
  const card = page.getByRole('region', { name: 'Timeline' });
  const eviction =
    /Evicted, since member1 has the taint \S*draining\S*: member1 2 → 0, member2 2 → 4 [^:]*:\d\d:[^)]*\) by the scheduler service, for PropagationPolicy web/;
  await page
    .reads(card)
    .toMatch(
      /move from member1 is done.*Evicted.*A drain was begun[^)]*\) by admin.*Placed on member1 \(2\), member2 \(2\).*Created/,
    );
  await page.reads(card).toMatch(eviction);
  await page.passesAxe();
  await page.fitsPhone();

  await card.getByRole('link', { name: 'Cluster member1' }).first().click();
  await page.reads(card).toContain(`Deployment ${ns}/web: Evicted`);
  await demo.run('uncordon', 'member1');
  await card.getByRole('button', { name: 'With its workloads' }).press('Enter');
  await page.reads(card).toMatch(/^(?!.*Deployment).*Uncordoned.*A drain was begun.*Became Ready/);
  expect((await demo.run('timeline', 'cluster/member1'))[1]).toMatch(
    new RegExp(
      `user admin +A drain was begun\n[^]*scheduler service, for PropagationPolicy web +Deployment web in ${ns}: Evicted`,
    ),
  );
});

test('an entry names whom the server authenticated, whatever the client says, or else the autoscaler', async () => {
  const { control, ns } = demo;
  const web = deployment(ns, 'web', 1);
  await control.create(policy('web', web, on('member3')), web);
  await demo.placed(web).toEqual({ member3: 1 });
  const ann = await tokenOf('ann', 'edit');
  const patch = (query, body, headers) =>
    control.raw('PATCH', `${pathTo(web)}?${query}`, JSON.stringify(body), {
      ...headers,
      'content-type': 'application/merge-patch+json',
    });
  await patch('dryRun=All', { spec: { replicas: 9 } }, as(ann));
  await patch(
    'fieldManager=admin',
    { spec: make.withImage(web, 'app:broken').spec },
    { ...as(ann), 'user-agent': 'admin' },
  );
  await ofWeb().toContain('binding: Became unhealthy on member3');
  await patch('', { spec: { replicas: 2 } }, { 'impersonate-user': 'ann' });
  await demo.placed(web).toEqual({ member3: 2 });
  await control.create(federatedHpa(web, { minReplicas: 3 }));
  await ofWeb().toEqual([
    'admin: Created',
    'scheduler PropagationPolicy web: Placed on member3 (1)',
    'ann: Edited: image app:1 → app:broken',
    'binding: Became unhealthy on member3',
    'admin ann: Scaled from 1 to 2',
    'scheduler PropagationPolicy web: Its replicas were changed: member3 1 → 2',
    'admin: FederatedHPA web was created',
    'autoscaler FederatedHPA web: Scaled from 2 to 3',
    'scheduler PropagationPolicy web: Its replicas were changed: member3 2 → 3',
  ]);
  await control.remove(web);
  await ofWeb().toContain('admin: Deleted');
});

test.each([false, true])('a rollout has its pause, approval and undo, with together %s', async (together) => {
  const { control, ns } = demo;
  const web = deployment(ns, 'web', 2);
  const staged = make.rolloutPolicy(
    'web',
    web,
    { name: 'canary', ...on('member2') },
    { name: 'rest', requiresApproval: true },
  );
  await control.create(
    { ...staged, spec: { ...staged.spec, together } },
    policy('web', web, on('member2', 'member3')),
    web,
  );
  const rollout = async (...words) =>
    expect(await demo.run('rollout', ...words, together ? 'release/web' : 'deploy/web', '-n', ns)).toEqual([
      0,
      expect.anything(),
    ]);
  const phase = () => demo.binding(web, (binding) => binding?.status?.rollout);
  if (together) {
    await phase().toMatchObject({ revision: 1, phase: 'AwaitingApproval' });
    await rollout('approve');
  }
  await phase().toMatchObject({ revision: 1, phase: 'Complete' });
  await rollout('pause');
  await control.patch(web, { spec: make.withImage(web, 'app:2').spec });
  await rollout('resume');
  await phase().toMatchObject({ revision: 2, phase: 'AwaitingApproval' });
  await rollout('approve');
  await phase().toMatchObject({ revision: 2, phase: 'Complete' });
  await rollout('undo');
  await ofWeb().toEqual(
    inOrder(
      'admin: The rollout was paused',
      'admin: The rollout was resumed',
      'admin: Stage rest of revision 2 was approved',
      'binding RolloutPolicy web: Revision 2 reached stage rest',
      'binding RolloutPolicy web: Revision 2 is complete',
      'admin: An undo was asked for, from revision 2 to 1',
    ),
  );
  await ofWeb().toContainEqual(expect.stringMatching(/ RolloutPolicy web: Revision 2 was made/));
});

test("someone sees only their own namespace's entries, and nobody a Secret's keys", async () => {
  const { control, ns } = demo;
  const web = deployment(ns, 'web', 1);
  const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { namespace: ns, name: 'db' }, stringData: { a: 'b' } };
  await control.create(policy('web', web, on('member2')), web, secret);
  await control.patch(secret, { stringData: { password: 'c' } });
  await demo.placed(web).toEqual({ member2: 1 });
  await control.patch(make.cluster('member2'), { metadata: { labels: { tier: 'gold' } } });
  const bob = as(await tokenOf('bob', 'view'));
  await ofWeb().toContain('admin: Edited: metadata.labels.tier');
  await ofWeb(bob).toEqual(['admin: Created', 'scheduler PropagationPolicy web: Placed on member2 (1)']);
  expect(await timeline('kind=secret&name=db')).toEqual(['admin: Created', 'admin: Edited']);
  expect(await timeline('kind=secret&name=db', bob)).toBe(403);
  const elsewhere = await control.raw(
    'GET',
    '/admin/v1/timeline?kind=deploy&name=web&namespace=default',
    undefined,
    bob,
  );
  expect([elsewhere.code, await timeline('kind=cluster&name=member2', bob)]).toEqual([403, 403]);
  expect([await timeline('kind=deploy&name=none'), await timeline('kind=deploy&name=web&limit=1001')]).toEqual([
    404, 400,
  ]);
});
