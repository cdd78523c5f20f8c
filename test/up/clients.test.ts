// What clients other than plain kubectl rely on.
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { get } from 'node:https';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { dispatcherFor } from '@flotilla/kube-client';
import { beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { stringify } from 'yaml';
import { collectionPath, pathTo } from '../support/api.ts';
import { useDemo } from '../support/demo-fixture.ts';
import * as make from '../support/objects.ts';

const { configMap, deployment, on, policy } = make;
const demo = useDemo();

let control, ns;
beforeEach(() => void ({ control, ns } = demo));

const getAs = async (path, form) =>
  JSON.parse(
    (
      await control.raw('GET', path, undefined, {
        accept: `application/vnd.kubernetes.protobuf;as=${form};g=meta.k8s.io;v=v1,application/json;as=${form};g=meta.k8s.io;v=v1`,
      })
    ).text,
  );
const apply = (object, query = 'fieldManager=a', subresource = '') =>
  control.call('PATCH', `${pathTo(object)}${subresource}?${query}`, object, 'application/apply-patch+yaml');

test('metadata can be had alone', async () => {
  const { metadata } = await control.create(configMap(ns, 'a'));
  const partial = { apiVersion: 'meta.k8s.io/v1', kind: 'PartialObjectMetadata', metadata };
  expect(await getAs(pathTo(configMap(ns, 'a')), 'PartialObjectMetadata')).toEqual(partial);
  expect(await getAs(collectionPath(configMap(ns)), 'PartialObjectMetadataList')).toMatchObject({
    kind: 'PartialObjectMetadataList',
    items: [partial],
  });
});

test("a CRD's printer columns and rules hold", async () => {
  const rules = [{ rule: 'self.size <= 9', message: 'is too big' }];
  const spec = {
    type: 'object',
    properties: { size: { type: 'integer' }, code: { type: 'string', pattern: '^[a-z]+$' } },
    'x-kubernetes-validations': rules,
  };
  const definition = make.definition(`${ns}.example`, 'v1', 'Widget', { type: 'object', properties: { spec } });
  definition.spec.versions[0].additionalPrinterColumns = [
    { name: 'Size', type: 'integer', jsonPath: '.spec.size', priority: 1 },
  ];
  const widget = (spec) => ({
    apiVersion: `${ns}.example/v1`,
    kind: 'Widget',
    metadata: { namespace: ns, name: 'w' },
    spec,
  });
  await control.create(definition);
  await expect(control.create(widget({ size: 10, code: 'A' }))).rejects.toThrow(
    "spec: is too big; spec.code: must match '^[a-z]+$'",
  );
  await control.create(widget({ size: 3 }));
  expect(await getAs(collectionPath(widget()), 'Table')).toMatchObject({
    columnDefinitions: [{ name: 'Name' }, { name: 'Size', type: 'integer', priority: 1 }],
    rows: [{ cells: ['w', 3] }],
  });
});

test("a typo in a built-in kind's value is caught at the door", async () => {
  const web = deployment(ns, 'web', 1);
  await expect(control.create({ ...web, spec: { ...web.spec, strategy: { type: 'Rolling' } } })).rejects.toThrow(
    'must be one of "Recreate", "RollingUpdate"',
  );
  await expect(
    control.create({ ...web, spec: { ...web.spec, selector: { matchLabels: { app: 'wbe' } } } }),
  ).rejects.toThrow('do not match spec.selector');
  await expect(control.create({ ...configMap(ns, 's', { key: 'not base64' }), kind: 'Secret' })).rejects.toThrow(
    'data.key: must be base64',
  );
});

test.each([
  ['a key of a ConfigMap', () => [configMap(ns, 'a', { 'a b': '' })], 'data[a b]: a key must'],
  [
    'an immutable one',
    () => [{ ...configMap(ns, 'a'), immutable: true }, { data: { key: 'new' } }],
    'data: field is immutable',
  ],
  [
    'an empty Deployment',
    () => [{ ...deployment(ns, 'a'), spec: { selector: {}, template: {} } }],
    'containers: is required; spec.selector: must not be empty',
  ],
  [
    'the kind of a subject',
    () => [{ ...make.roleBinding(ns, 'view', 'a'), subjects: [{ kind: 'user', name: 'a' }] }],
    'subjects[0].kind: must be User or',
  ],
  [
    'the role of a binding',
    () => [make.roleBinding(ns, 'view', 'a'), { roleRef: { name: 'edit' } }],
    'roleRef: cannot be changed',
  ],
  [
    'a rule with no group',
    () => [{ ...make.clusterRole(ns), rules: [{ verbs: ['get'], resources: ['pods'] }] }],
    'rules[0].apiGroups',
  ],
])('a fault in %s is refused', async (_, made, message) => {
  const [object, change] = made();
  await expect(control.create(object).then(() => control.patch(object, change))).rejects.toThrow(message);
});

test('the defaults that kubectl and Helm dereference are there', async () => {
  const metadata = { namespace: ns, name: 'a' };
  expect((await control.create(make.job(ns, 'a'))).spec).toMatchObject({
    backoffLimit: 6,
    completions: 1,
    parallelism: 1,
  });
  const slice = {
    apiVersion: 'discovery.k8s.io/v1',
    kind: 'EndpointSlice',
    metadata,
    addressType: 'IPv4',
    endpoints: [],
  };
  expect((await control.create({ ...slice, ports: [{ port: 80 }] })).ports).toEqual([
    { name: '', port: 80, protocol: 'TCP' },
  ]);
});

test("a switch in the query is read as Python's client writes it", async () => {
  const owner = await control.create(configMap(ns, 'owner'));
  const ownerReferences = [{ apiVersion: 'v1', kind: 'ConfigMap', name: 'owner', uid: owner.metadata.uid }];
  const kid = await control.create(make.withMetadata(configMap(ns, 'kid'), { ownerReferences }));
  await control.call('DELETE', `${pathTo(owner)}?orphanDependents=True`);
  await demo.read(owner, Boolean).toBe(false);
  expect(await control.list(kid, 'watch=False')).toMatchObject([{ metadata: { name: 'kid' } }]);
});

test("fields select by a CRD's selectableFields, and by one name with no token for the next", async () => {
  const definition = make.definition(`${ns}.example`, 'v1', 'Widget');
  definition.spec.versions[0].selectableFields = [{ jsonPath: '.spec.size' }];
  const widget = (name, size) => ({
    apiVersion: `${ns}.example/v1`,
    kind: 'Widget',
    metadata: { namespace: ns, name },
    spec: { size },
  });
  await control.create(definition, widget('a', 1), widget('ab', 2), widget('abc', 3));
  expect(await control.list(widget(), 'fieldSelector=spec.size=2')).toMatchObject([{ metadata: { name: 'ab' } }]);
  const page = await control.call('GET', `${collectionPath(widget())}?fieldSelector=metadata.name=a&limit=2`);
  expect([page.items.length, page.metadata.continue]).toEqual([1, undefined]);
});

describe('server-side apply', () => {
  test("leaves the controllers' marks, drops a default with its parent, and writes nothing the second time", async () => {
    const labelled = (object) => make.withMetadata(object, { labels: { mine: 'x' } });
    const map = configMap(ns, 'settings');
    const rule = policy('settings', map, on('member1'));
    await apply(labelled({ ...rule, spec: { ...rule.spec, placement: { ...on('member1'), ...make.evenly } } }));
    await apply(labelled(map));
    await demo.placed(map).toEqual({ member1: true });

    expect((await apply(rule)).spec.placement).toEqual(on('member1'));
    const { metadata } = await apply(map);
    expect(Object.keys(metadata.labels)).toContain('propagationpolicy.karmada.io/permanent-id');
    expect([metadata.labels.mine, (await apply(map)).metadata]).toEqual([undefined, metadata]);
  });

  test('changes only the status by the door of the status', async () => {
    const web = deployment(ns, 'web', 1);
    await apply({ ...web, status: { replicas: 5 } });
    const applied = await apply(
      { ...deployment(ns, 'web', 9), status: { readyReplicas: 1 } },
      'fieldManager=a',
      '/status',
    );
    expect([applied.spec.replicas, applied.status]).toEqual([1, { readyReplicas: 1 }]);
  });

  test('takes YAML, and refuses a bomb of aliases', async () => {
    const send = (text) =>
      control.raw('PATCH', `${pathTo(configMap(ns, 'a'))}?fieldManager=a`, `apiVersion: v1\nkind: ConfigMap\n${text}`, {
        'content-type': 'application/apply-patch+yaml',
      });
    expect(JSON.parse((await send('data: {__proto__: a}')).text).data).toEqual({ ['__proto__']: 'a' });
    const doubling = Array.from({ length: 40 }, (_, level) => `a${level + 1}: &a${level + 1} [*a${level}, *a${level}]`);
    expect(await send(['a0: &a0 [x]', ...doubling].join('\n'))).toMatchObject({
      code: 400,
      text: expect.stringContaining('alias'),
    });
  });
});

test('a user who has too many watches open is told to wait, and no one else is', async () => {
  const [, token] = await demo.run('token', 'create', ns, '--groups', 'system:masters');
  const dispatcher = dispatcherFor(control);
  onTestFinished(() => dispatcher.destroy());
  const path = `${collectionPath({ apiVersion: 'v1', kind: 'LimitRange', metadata: { namespace: ns } })}?watch=true`;
  const watch = (bearer) => dispatcher.request({ method: 'GET', path, headers: { authorization: `Bearer ${bearer}` } });
  const open = [];
  while (open.length < 1000) open.push(...(await Promise.all(Array.from({ length: 20 }, () => watch(token)))));
  for (const { body } of open) body.on('error', () => undefined);
  expect(new Set(open.map(({ statusCode }) => statusCode))).toEqual(new Set([200]));

  const outcomeFor = async (bearer) => {
    const { statusCode, headers, body } = await watch(bearer);
    body.on('error', () => undefined).destroy();
    return [statusCode, headers['retry-after']];
  };
  expect([await outcomeFor(token), await outcomeFor(control.token)]).toEqual([
    [429, '1'],
    [200, undefined],
  ]);
  open[0].body.destroy();
  await expect.poll(() => outcomeFor(token)).toEqual([200, undefined]);
});

test("the proxy switches protocols, and passes on no credential but the cluster's", async () => {
  let seen;
  const refuse = (reply) => reply.writeHead(403, { 'content-type': 'application/json' }).end('{"message":"not you"}');
  const member = createServer(({ url }, reply) => (url.includes('/denied/') ? refuse(reply) : reply.end('{}'))).on(
    'upgrade',
    (request, socket) => {
      if (request.url.includes('/denied/')) return socket.end('HTTP/1.1 403 Forbidden\r\ncontent-length: 0\r\n\r\n');
      seen = request;
      socket.write('HTTP/1.1 101 Switching Protocols\r\nconnection: Upgrade\r\nupgrade: SPDY/3.1\r\n\r\n');
      socket.on('error', () => undefined).pipe(socket);
    },
  );
  await once(member.listen(0, '127.0.0.1'), 'listening');
  const dispatcher = dispatcherFor(control);
  const [secret, cluster] = make.joining(ns, {
    server: `http://127.0.0.1:${member.address().port}/base`,
    token: 'its-own',
    ca: '',
  });
  onTestFinished(async () => {
    await Promise.all([dispatcher.destroy(), control.patch(cluster, { spec: { apiEndpoint: null } })]);
    member.close().closeAllConnections();
  });
  await control.create(secret, cluster);

  const path = `${pathTo(cluster)}/proxy/api/v1/namespaces/a/pods/b/exec?command=ls`;
  const headers = { authorization: `Bearer ${control.token}`, cookie: 'mine' };
  const { socket } = await dispatcher.upgrade({ method: 'POST', path, protocol: 'SPDY/3.1', headers });
  socket.write('echo');
  expect(String(await once(socket, 'data'))).toBe('echo');
  socket.destroy();
  expect([seen.url, seen.headers.authorization, seen.headers['impersonate-user'], seen.headers.cookie]).toEqual([
    '/base/api/v1/namespaces/a/pods/b/exec?command=ls',
    'Bearer its-own',
    'admin',
    undefined,
  ]);
  const asking = { ca: control.ca, headers: { ...headers, connection: 'Upgrade', upgrade: 'SPDY/3.1' } };
  const [refusal] = await once(get(control.server + path.replace('/b/', '/denied/'), asking), 'response');
  expect([refusal.statusCode, (await json(refusal)).message]).toEqual([403, 'not you']);
  await expect(dispatcher.upgrade({ path, protocol: 'SPDY/3.1' })).rejects.toThrow();
  await expect(control.call('GET', `${pathTo(cluster)}/proxy/%2e%2e/other`)).rejects.toThrow('may not hold ".."');
});

describe('flotilla apply', () => {
  function saved(name, content) {
    mkdirSync(join(demo.dataDir, ns), { recursive: true });
    writeFileSync(join(demo.dataDir, ns, name), content);
    return join(demo.dataDir, ns, name);
  }

  test('takes a directory of files as people save them', async () => {
    const list = { apiVersion: 'v1', kind: 'List', items: [configMap(undefined, 'listed'), make.namespace(ns)] };
    saved('a.yaml', Buffer.from(`\ufeff---\n# nothing\n---\n${stringify(list)}`.replaceAll('\n', '\r\n'), 'utf16le'));
    saved('b.json', ['one', 'two'].map((name) => JSON.stringify(configMap(undefined, name), null, '\t')).join('\n'));
    saved('notes.txt', 'not: [yaml');
    const lines = (verb) => ['listed', 'one', 'two'].map((name) => `configmap/${name} ${verb}`);
    const run = async (...more) =>
      (await demo.run('apply', '-n', ns, '-f', join(demo.dataDir, ns), ...more))[1].split('\n').slice(1);
    expect(await run('--dry-run')).toEqual(lines('created (dry run)'));
    expect(await run()).toEqual(lines('created'));
    expect(await run()).toEqual(lines('unchanged'));
  });

  test('reads files that were joined with their byte-order marks', async () => {
    const parts = ['one', 'two'].map((name) => `\ufeff---\n${stringify(configMap(ns, name, { shop: 'Café' }))}`);
    expect((await demo.run('apply', '-f', saved('joined.yaml', parts.join(''))))[0]).toBe(0);
    expect((await control.get(configMap(ns, 'two'))).data).toEqual({ shop: 'Café' });
  });

  test('refuses a file in Latin-1 by its name, and stores nothing', async () => {
    const map = configMap(ns, 'a', { shop: 'Café' });
    const file = saved('latin.yaml', Buffer.from(stringify(map), 'latin1'));
    expect(await demo.run('apply', '-f', file)).toEqual([1, expect.stringContaining(`${file} is not valid UTF-8`)]);
    expect(await control.get(map)).toBeUndefined();
  });

  test("removes a key that has gone from a Secret's stringData, and takes a backup of what has been deleted", async () => {
    const secret = {
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { namespace: ns, name: 's', uid: 'old', resourceVersion: '1' },
    };
    for (const stringData of [{ a: 'x', b: 'y' }, { a: 'x' }]) {
      await demo.run('apply', '-f', saved('s.yaml', stringify({ ...secret, stringData })));
    }
    expect((await control.get(secret)).data).toEqual({ a: btoa('x') });
  });

  test('removes what kubectl had applied and the file no longer has', async () => {
    const map = configMap(ns, 'a', { kept: '1', dropped: '2' });
    const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': JSON.stringify(map) };
    await control.call(
      'POST',
      `${collectionPath(map)}?fieldManager=kubectl-client-side-apply`,
      make.withMetadata(map, { annotations }),
    );
    await demo.run('apply', '-f', saved('a.yaml', stringify({ ...map, data: { kept: '1' } })));
    const { data, metadata } = await control.get(map);
    expect([data, JSON.parse(Object.values(metadata.annotations)[0]).data]).toEqual([{ kept: '1' }, { kept: '1' }]);
  });

  test('gives the file, the line and the cause, and goes on to the next object', async () => {
    const header = (name) => `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${name}, namespace: ${ns}}\n`;
    const file = saved(
      'faults.yaml',
      [`${header('a')}data:\n  on: call\n  off: no\n`, `${header('b')}dtaa: {}\n`, header('c')].join('---\n'),
    );
    const [code, output] = await demo.run('apply', '-f', file);
    expect([code, ...output.split('\n').sort()]).toEqual([
      1,
      'configmap/c created',
      `error: ${file}:11: ConfigMap "b": strict decoding error: unknown field "dtaa"`,
      `error: ${file}:6: ConfigMap "a": this is not a ConfigMap: data.false: must be of type string, not boolean`,
    ]);
  });
});
