// Actions through the admin API, and their previews as `--dry-run` prints them.
import { request } from 'undici';
import { expect, test } from 'vitest';
import { apiAt } from '../support/api.ts';
import { useDemo } from '../support/demo-fixture.ts';
import * as make from '../support/objects.ts';
import { auditFromNow, awaitingApproval, userWith } from '../support/staged.ts';

const demo = useDemo();

const as = ({ token }) => apiAt({ ...demo.control, token });
const offersOn = async (query, api = demo.control) => (await api.call('GET', `/admin/v1/actions?${query}`)).items;
const ofWeb = () => `namespace=${demo.ns}&binding=web-deployment`;

test('a dry run prints the plan, and changes nothing', async () => {
  await awaitingApproval(demo);
  const pinned = make.deployment(demo.ns, 'pinned', 1);
  await demo.control.create(pinned, make.policy('pinned', pinned, make.on('member3')));
  await demo.placed(pinned).toEqual({ member3: 1 });
  const audited = auditFromNow(demo);
  const approve = await demo.run('rollout', 'approve', 'deployment/web', '-n', demo.ns, '--dry-run');
  const drain = await demo.run('drain', 'member3', '--dry-run');
  expect(approve).toEqual([
    0,
    expect.stringMatching(/Stage us needs approval[^]*member2 +1 +2\n[^]*"app:1" → "app:2"/),
  ]);
  expect(drain).toEqual([
    3,
    expect.stringMatching(/pinned in .*\n +! Stranded: The copy on member3 stays, since nowhere else fits.*\n\n/),
  ]);
  await audited().toEqual([]);
});

test('a preview has only the workloads and the fields that the caller may read', async () => {
  const { web } = await awaitingApproval(demo);
  const rules = [{ apiGroups: ['cluster.karmada.io'], resources: ['clusters'], verbs: ['get', 'patch'] }];
  await demo.control.create({ ...make.clusterRole(demo.ns), rules });
  const user = await userWith(demo, demo.ns, 'flotilla-approver');
  await demo.control.create(make.roleBinding(undefined, demo.ns, user.name));
  const planOf = async (query) => (await as(user).call('GET', `/admin/v1/preview?${query}`)).plan;

  const drain = await planOf('action=drain&cluster=member1');
  expect(drain.workloads.map(({ workload }) => workload)).toEqual([make.referenceTo(web)]);
  expect(drain).toMatchObject({
    changed: 1,
    notes: [
      expect.stringContaining('may not read are left out'),
      expect.stringContaining('being rolled out'),
      expect.any(String),
    ],
  });

  await demo.control.create(
    make.override('web', web, make.replacing('/spec/template/spec/containers/0/image', 'app:private')),
  );
  await demo.binding(web, ({ status }) => status.rollout).toMatchObject({ revision: 3, phase: 'AwaitingApproval' });
  const approval = await planOf(`action=approve&${ofWeb()}`);
  expect(approval.workloads).toMatchObject([{ hidden: true, clusters: [{ name: 'member2', differences: [] }] }]);
  expect(JSON.stringify(approval)).not.toContain('private');
});

test('the link that up prints is refused every action, and an editor a restricted approval, in the audit log', async () => {
  await awaitingApproval(demo, { restrictApproval: true });
  const [link, editor] = [as({ token: demo.consoleLink.split('token=')[1] }), await userWith(demo, demo.ns, 'edit')];
  const offers = [...(await offersOn(ofWeb())), ...(await offersOn('cluster=member1'))];
  const audited = auditFromNow(demo);
  const forbidden = { code: 'Forbidden' };
  for (const { request: order } of offers) {
    await expect(link.call('POST', '/admin/v1/actions', order)).rejects.toMatchObject(forbidden);
    await expect(link.call('GET', `/admin/v1/preview?${new URLSearchParams(order)}`)).rejects.toMatchObject(forbidden);
  }
  expect(await link.call('POST', '/admin/v1/console-link', {})).not.toHaveProperty('token');
  await expect(as(editor).call('POST', '/admin/v1/actions', offers[0].request)).rejects.toMatchObject(forbidden);
  await audited().toEqual([
    'flotilla:console create rolloutapprovals 403',
    'flotilla:console patch resourcebindings 403',
    'flotilla:console update deployments 403',
    'flotilla:console patch clusters 403',
    'flotilla:console patch clusters 403',
    `${editor.name} create rolloutapprovals 403`,
  ]);
});

test('the link that up prints is shown which variables a revision changes, and not their values', async () => {
  const { web, rollout } = await awaitingApproval(demo);
  const [container] = make.withImage(web, 'app:2').spec.template.spec.containers;
  for (const [revision, value] of [
    [3, 'hush-3'],
    [4, 'hush-4'],
  ]) {
    const env = [{ name: 'PASSWORD', value }];
    const containers = [
      { ...container, env },
      { name: 'helper', image: 'helper:1', env },
    ];
    await demo.control.patch(web, { spec: { template: { spec: { containers } } } });
    await rollout().toMatchObject({ revision, phase: 'AwaitingApproval' });
  }
  const link = as({ token: demo.consoleLink.split('token=')[1] });
  const diff = async (api, from) =>
    JSON.stringify(await api.call('GET', `/admin/v1/revision-diff?${ofWeb()}&from=${from}&to=4`));
  for (const from of [1, 3]) {
    expect(await diff(demo.control, from)).toContain('hush-4');
    expect(await diff(link, from)).toMatch(/^(?!.*hush).*containers\[0\]\.env/);
  }
});

test('an uncordon does not call off a drain that began after it was offered', async () => {
  const act = async (verb, offers) =>
    demo.control.call(
      'POST',
      '/admin/v1/actions',
      (offers ?? (await offersOn('cluster=member2'))).find(({ request }) => request.action === verb).request,
    );
  await act('cordon');
  const seen = await offersOn('cluster=member2');
  await act('drain');
  await expect(act('uncordon', seen)).rejects.toMatchObject({ code: 'Conflict' });
  await act('uncordon');
  expect((await demo.control.get(make.cluster('member2'))).spec.taints).toBeUndefined();
});

test("with no TLS, an action is taken only from the console's own page", async () => {
  const { origin, host, port } = new URL(demo.consoleLink);
  async function codeFor(headers, path = '/admin/v1/actions') {
    const reply = await request(origin + path, {
      method: 'POST',
      body: JSON.stringify({ action: 'cordon', cluster: 'member1', basis: 'old' }),
      headers: {
        authorization: `Bearer ${demo.control.token}`,
        'content-type': 'application/json',
        host,
        origin,
        ...headers,
      },
    });
    await reply.body.dump();
    return reply.statusCode;
  }
  expect(await codeFor({})).toBe(409);
  expect(await codeFor({ origin: 'http://other.example' })).toBe(404);
  expect(await codeFor({ host: `other.example:${port}`, origin: `http://other.example:${port}` })).toBe(404);
  expect(await codeFor({ 'content-type': 'text/plain' })).toBe(415);
  expect(await codeFor({}, '/api/v1/namespaces')).toBe(404);
});

test.each([
  [{ action: 'drain', cluster: 'member1' }, 400, "must have required property 'basis'"],
  [{ action: 'drain', basis: '' }, 400, 'give the name of one cluster, release or binding'],
  [{ action: 'delete', cluster: 'member1', basis: '' }, 400, 'action: must be one of'],
  [{ action: 'drain', cluster: 'nowhere', basis: '' }, 404, 'there is no cluster "nowhere"'],
  [{ action: 'pause', namespace: 'default', release: 'none', basis: '' }, 404, 'there is no release "default/none"'],
])('%j is refused with %i', async (body, code, message) => {
  const reply = await demo.control.raw('POST', '/admin/v1/actions', JSON.stringify(body));
  expect([reply.code, JSON.parse(reply.text).message]).toEqual([code, expect.stringContaining(message)]);
});
