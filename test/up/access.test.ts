import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, test } from 'vitest';
import { apiAt, apisIn, collectionPath, pathTo } from '../support/api.ts';
import { useDemo } from '../support/demo-fixture.ts';
import { grpcClient } from '../support/grpc.ts';
import * as make from '../support/objects.ts';

const { bindingOf, configMap, deployment, on, policy, roleBinding, withMetadata } = make;
const demo = useDemo();

const rpcAs = (endpoint, service, headers) => grpcClient(service, demo.grpcPort, endpoint, headers);
const secret = (namespace, name) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { namespace, name },
  stringData: { key: 'hunter2' },
});
const role = (namespace, name, ...rules) => ({
  apiVersion: 'rbac.authorization.k8s.io/v1',
  kind: 'Role',
  metadata: { namespace, name },
  rules,
});
const submission = (object, resource = make.referenceTo(object)) => ({
  binding: { metadata: bindingOf(object).metadata, spec: { resource, placement: on('member1') } },
});
const outcome = (attempt) =>
  attempt.then(
    () => 'done',
    (error) => error.code ?? error.message.split(':')[0],
  );

/** `ann` is the admin of the test's namespace, and has no other rights. */
let control, ns, ann, user;
beforeEach(async () => {
  ({ control, ns } = demo);
  user = `ann-${ns}`;
  const [, token] = await demo.run('token', 'create', user);
  await control.create(roleBinding(ns, 'admin', user));
  ann = apiAt({ ...control, token });
});

describe('a token', () => {
  test('is stored as a digest, listed, and revoked at once, also under a watch', async () => {
    expect(
      JSON.stringify(await control.list({ apiVersion: 'flotilla.dev/v1alpha1', kind: 'AccessToken' })),
    ).not.toContain(ann.token.slice(-64));
    expect(await demo.run('token', 'list')).toEqual([
      0,
      expect.stringMatching(new RegExp(`${user} +${user} .* never`)),
    ]);
    const map = await ann.create(configMap(ns, 'before'));
    const stream = rpcAs(ann, 'Binding').open('Watch', { namespace: ns });
    const watch = ann.watch(map, 'resourceVersion=0', 2);
    await expect.poll(() => stream.received).toHaveLength(1);

    expect(await demo.run('token', 'revoke', user)).toEqual([0, `token "${user}" is revoked`]);
    expect(await outcome(ann.get(map))).toBe('Unauthorized');
    await control.create(configMap(ns, 'after'), policy('all', configMap(ns), on('member1')));
    expect(await watch).toMatchObject([{ type: 'ADDED' }, { type: 'ERROR', object: { code: 401 } }]);
    expect(await stream.ended).toMatch(/^UNAUTHENTICATED/);
  });

  test('can come as a kubeconfig, and expires', async () => {
    const [, kubeconfig] = await demo.run('token', 'create', ns, '--user', user, '--ttl', '1h', '-o', 'kubeconfig');
    writeFileSync(join(demo.dataDir, ns), kubeconfig);
    const { flotilla: holder } = apisIn(join(demo.dataDir, ns));
    expect(await outcome(holder.list(configMap(ns)))).toBe('done');
    const expiresAt = '2020-01-01T00:00:00Z';
    await control.patch(
      { apiVersion: 'flotilla.dev/v1alpha1', kind: 'AccessToken', metadata: { name: ns } },
      { spec: { expiresAt } },
    );
    await expect(holder.list(configMap(ns))).rejects.toThrow(`the token expired at ${expiresAt}`);
  });
});

test('the same rights hold on REST, the admin queries and gRPC', async () => {
  const map = await ann.create(configMap(ns, 'settings'));
  const attemptsIn = (namespace) => {
    const object = withMetadata(map, { namespace });
    const name = bindingOf(object).metadata;
    return [
      () => ann.list(object),
      () => ann.call('GET', `/admin/v1/bindings?namespace=${namespace}`),
      () => ann.call('GET', `/admin/v1/policies?namespace=${namespace}`),
      () => rpcAs(ann, 'Scheduler').call('Schedule', submission(object)),
      () => rpcAs(ann, 'Scheduler').call('Schedule', { binding: { metadata: name }, dryRun: true }),
      () => rpcAs(ann, 'Binding').call('Get', name),
      () => rpcAs(ann, 'Binding').call('List', { namespace }),
      () => rpcAs(ann, 'Detector').call('Match', { reference: make.referenceTo(object) }),
      () => rpcAs(ann, 'Binding').call('Delete', name),
    ];
  };
  for (const attempt of attemptsIn(ns)) expect(await outcome(attempt())).toBe('done');
  for (const attempt of [...attemptsIn('default'), ...attemptsIn('')]) {
    expect(await outcome(attempt())).toMatch(/^(Forbidden|PERMISSION_DENIED)$/);
  }
  for (const path of [
    '/admin/v1/bindings',
    '/admin/v1/summary',
    '/admin/v1/clusters',
    '/admin/v1/services',
    '/metrics',
  ]) {
    expect([path, await outcome(ann.call('GET', path))]).toEqual([path, 'Forbidden']);
  }
  const many = rpcAs(ann, 'Scheduler').open('ScheduleMany');
  many.stream.end(submission(configMap('default', 'theirs')));
  expect(await many.ended).toMatch(/^PERMISSION_DENIED/);
});

test("internal RPCs take the services' token, which is good for nothing else", async () => {
  const service = apiAt({
    ...control,
    token: readFileSync(join(demo.dataDir, 'credentials/service.token'), 'utf8').trim(),
  });
  const interpret = (caller) => outcome(rpcAs(caller, 'Interpreter').call('Interpret', {}));
  expect(await Promise.all([ann, control, service].map(interpret))).toEqual([
    'PERMISSION_DENIED',
    'PERMISSION_DENIED',
    'done',
  ]);
  expect([await outcome(service.list(map())), await outcome(rpcAs(service, 'Binding').call('List', {}))]).toEqual([
    'Forbidden',
    'PERMISSION_DENIED',
  ]);
});

const map = () => configMap(ns, 'settings');

test('nobody grants what they lack', async () => {
  const reading = (resources, apiGroups = ['']) => ({ apiGroups, resources, verbs: ['get'] });
  expect(await outcome(ann.create(role(ns, 'reader', reading(['secrets'])), roleBinding(ns, 'view', 'bob')))).toBe(
    'done',
  );
  for (const attempt of [
    () => ann.create(role(ns, 'all', reading(['*']))),
    () => ann.patch(role(ns, 'reader'), { rules: [reading(['works'], ['work.karmada.io'])] }),
    () =>
      ann.call(
        'PATCH',
        `${pathTo(role(ns, 'applied'))}?fieldManager=a`,
        role(ns, 'applied', reading(['*'])),
        'application/apply-patch+yaml',
      ),
    () => ann.create(roleBinding(ns, 'cluster-admin', user)),
    () => ann.create(roleBinding(ns, 'not-there-yet', user)),
    () => ann.patch(make.namespace(ns), { metadata: { labels: { privileged: 'true' } } }),
  ]) {
    expect(await outcome(attempt())).toBe('Forbidden');
  }

  const rules = [
    { apiGroups: ['flotilla.dev', 'cluster.karmada.io'], resources: ['accesstokens', 'clusters'], verbs: ['*'] },
  ];
  await control.create({ ...make.clusterRole(ns), rules }, roleBinding(undefined, ns, user));
  const token = { apiVersion: 'flotilla.dev/v1alpha1', kind: 'AccessToken', metadata: { name: 'root' } };
  await expect(
    ann.create({ ...token, spec: { user, groups: ['system:masters'], sha256: '0'.repeat(64) } }),
  ).rejects.toThrow('cannot impersonate');
  await expect(ann.patch(make.cluster('member1'), { spec: { apiEndpoint: 'https://mine.invalid' } })).rejects.toThrow(
    'cannot get resource "secrets"',
  );
});

test('to apply an object that is not there takes the right to create it', async () => {
  const [, token] = await demo.run('token', 'create', ns);
  await control.create(
    { ...make.clusterRole(ns), rules: [{ apiGroups: [''], resources: ['configmaps'], verbs: ['patch'] }] },
    roleBinding(ns, ns, ns),
  );
  const apply = () =>
    apiAt({ ...control, token }).call(
      'PATCH',
      `${pathTo(map())}?fieldManager=a`,
      map(),
      'application/apply-patch+yaml',
    );
  await expect(apply()).rejects.toThrow('cannot create resource "configmaps"');
  await control.create(map());
  expect(await outcome(apply())).toBe('done');
});

test('impersonation gives the rights of the other, to those who may, and is in the audit log', async () => {
  const headers = { 'impersonate-user': user };
  const post = (api, object, sent) =>
    api.raw('POST', collectionPath(object), JSON.stringify(object), sent).then(({ code }) => code);
  expect(await post(control, secret(ns, 'mine'), headers)).toBe(201);
  expect(await post(control, secret('default', 'theirs'), headers)).toBe(403);
  expect(await post(ann, map(), { 'impersonate-user': 'admin', 'impersonate-group': 'system:masters' })).toBe(403);
  expect(await outcome(rpcAs(control, 'Binding', headers).call('List', {}))).toBe('PERMISSION_DENIED');
  await rpcAs(control, 'Scheduler', headers).call('Schedule', submission(map()));

  const log = () => readFileSync(join(demo.dataDir, 'audit.log'), 'utf8');
  const entries = () =>
    log()
      .trim()
      .split('\n')
      .map(JSON.parse)
      .filter((entry) => entry.impersonatedUser?.username === user);
  await expect.poll(entries).toMatchObject([
    {
      user: { username: 'admin' },
      verb: 'create',
      objectRef: { resource: 'secrets', namespace: ns, name: 'mine' },
      responseStatus: { code: 201 },
    },
    { objectRef: { namespace: 'default' }, responseStatus: { code: 403 } },
    {
      requestURI: '/flotilla.v1.Scheduler/Schedule',
      objectRef: { name: 'settings-configmap' },
      responseStatus: { reason: 'OK' },
    },
  ]);
  await ann.remove(secret(ns, 'mine'), { dryRun: ['All'] });
  const byAnn = () =>
    log()
      .trim()
      .split('\n')
      .map(JSON.parse)
      .filter((entry) => entry.user.username === user);
  await expect.poll(byAnn).toMatchObject([
    { verb: 'impersonate', objectRef: { name: 'admin' }, responseStatus: { code: 403 } },
    { verb: 'delete', annotations: { 'flotilla.dev/dry-run': 'true' } },
  ]);
  expect(log()).not.toMatch(/hunter2|aHVudGVyMg/);
});

test('a default role is not replaced by someone who may only create', async () => {
  const rules = [{ apiGroups: ['rbac.authorization.k8s.io'], resources: ['clusterroles'], verbs: ['create'] }];
  await control.create({ ...make.clusterRole(ns), rules }, roleBinding(undefined, ns, user));
  expect(await outcome(ann.create(make.clusterRole(`${ns}-more`)))).toBe('done');
  expect(await outcome(ann.create(make.clusterRole('cluster-admin')))).toBe('Forbidden');
});

test("a tenant's policies, overrides, bindings and dependencies reach nothing outside its namespace", async () => {
  const [theirs, wide] = [secret('default', ns), make.clusterRole(`${ns}-wide`)];
  await control.create(theirs, wide);
  const selecting = (...targets) => ({ resourceSelectors: targets.map(make.referenceTo) });
  expect(await outcome(ann.create(policy('steal', map(), {}, selecting(theirs))))).toBe('Invalid');
  expect(await outcome(ann.create({ ...make.override('tamper', map()), spec: selecting(theirs) }))).toBe('Invalid');
  expect(await outcome(rpcAs(ann, 'Scheduler').call('Schedule', submission(map(), make.referenceTo(theirs))))).toBe(
    'INVALID_ARGUMENT',
  );

  const web = deployment(ns, 'web', 1);
  const listed = JSON.stringify([theirs, wide, secret('karmada-cluster', 'member1')].map(make.referenceTo));
  const held = (name, resource, more) => ({
    ...bindingOf(web),
    metadata: { namespace: ns, name, ...more },
    spec: { resource, placement: {}, propagateDeps: true },
  });
  await ann.create(
    policy('wide', map(), {}, selecting(wide)),
    held('by-scope', make.referenceTo(wide)),
    held('by-path', { apiVersion: 'v1', kind: 'Secret./default', name: ns }),
    held('by-list', make.referenceTo(web), { annotations: { 'resourcebinding.karmada.io/dependencies': listed } }),
    web,
  );
  await demo.placed(web).toEqual({ member1: 1, member2: 1, member3: 1 });
  for (const name of ['by-scope', 'by-path']) {
    await demo.read(held(name), (one) => make.conditionIn(one, 'FullyApplied')?.reason).toBe('TemplateNotFound');
    expect(await outcome(rpcAs(ann, 'Binding').call('Render', { namespace: ns, name }))).toBe('FAILED_PRECONDITION');
  }
  for (const object of [theirs, wide]) {
    await demo.placed(object).toEqual({});
    expect(await control.get(bindingOf(object))).toBeUndefined();
  }
});

test('rendering a binding takes the right to read its template', async () => {
  const [hidden, [, token]] = [secret(ns, 'hidden'), await demo.run('token', 'create', ns)];
  await control.create(hidden, policy('hidden', hidden, on('member1')), roleBinding(ns, 'view', ns));
  await demo.placed(hidden).toEqual({ member1: true });
  const render = (caller) => outcome(rpcAs(caller, 'Binding').call('Render', bindingOf(hidden).metadata));
  expect([await render({ ...control, token }), await render(ann)]).toEqual(['PERMISSION_DENIED', 'done']);
});

test("a script's error does not show a Secret", async () => {
  const hidden = secret(ns, 'hidden');
  const rules = make.customization(ns, hidden, {
    replicaResource: 'function GetReplicas(o) error("has " .. o.data.key) end',
  });
  await control.create(rules, hidden, policy('hidden', hidden, on('member1')));
  await demo.events(hidden).toMatchObject({ GetReplicasFailed: expect.stringMatching(/has \[redacted\]$/) });
  await control.remove(rules);
});
