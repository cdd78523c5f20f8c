// The fleet view over `a` and `b`, which are pushed to, and `edge`, whose agent has only the namespaces `lab` and `shop`.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { agentArguments, joinForPull } from '../support/agents.ts';
import { apiAt } from '../support/api.ts';
import { FAST_PROBES } from '../support/at-rest.ts';
import { flotilla, temporaryDirectory, up } from '../support/flotilla.ts';
import { simulatedMember } from '../support/members.ts';
import { scrape, sumsBy } from '../support/metrics.ts';
import * as make from '../support/objects.ts';

const ALL = '/apis/cluster.karmada.io/v1alpha1/clusters/*/proxy';
const SEARCH = '/apis/search.karmada.io/v1alpha1/proxying/karmada/proxy';
const MAPS = '/api/v1/namespaces/shop/configmaps';
const TABLE = { accept: 'application/json;as=Table;g=meta.k8s.io;v=v1' };
const MERGE = { 'content-type': 'application/merge-patch+json' };

const directory = temporaryDirectory();
const members = {};
let fleet, agent;

async function send(method, path, body, headers, api = fleet.control) {
  const reply = await api.raw(method, path, body && JSON.stringify(body), headers);
  return { ...JSON.parse(reply.text), code: reply.code, warnings: [reply.headers.warning ?? []].flat() };
}
const get = (path, headers, api) => send('GET', path, undefined, headers, api);
const placeOf = ({ metadata: { annotations, namespace, name } }) =>
  `${annotations['resource.karmada.io/cached-from-cluster']} ${namespace}/${name}`;
const places = async (...request) => (await get(...request)).items.map(placeOf);
const readiness = async (name) => make.conditionIn(await fleet.control.get(make.cluster(name)), 'Ready')?.status;
const becomesReady = (name) => vi.waitUntil(async () => (await readiness(name)) === 'True', { timeout: 30_000 });

async function watching(path, api = fleet.control) {
  const events = api.stream(path)[Symbol.asyncIterator]();
  onTestFinished(() => void events.return());
  return async () => (await events.next()).value;
}

async function memberWith(...names) {
  const member = await simulatedMember(1);
  await member.create(make.namespace('shop'), make.namespace('lab'), make.configMap('lab', 'notes'));
  await member.create(...names.map((name) => make.configMap('shop', name)));
  return member;
}

async function userWith(name, ...rules) {
  await fleet.control.create({ ...make.clusterRole(name), rules }, make.roleBinding(undefined, name, name));
  const [, token] = await fleet.run('token', 'create', name);
  return apiAt({ server: fleet.control.server, ca: fleet.control.ca, token });
}

beforeAll(async () => {
  const starting = up(directory.path, FAST_PROBES);
  Object.assign(members, {
    a: await memberWith('same', 'on-a'),
    b: await memberWith('same'),
    edge: await memberWith('same', 'on-edge'),
  });
  await members.edge.create(make.configMap('default', 'beyond-the-agent'));
  fleet = await starting;
  await fleet.control.create(...make.joining('a', members.a), ...make.joining('b', members.b));
  await joinForPull(directory.path, directory.path, 'edge');
  agent = flotilla([...agentArguments(directory.path, 'edge', members.edge), '--namespaces', 'lab,shop']);
  await Promise.all(Object.keys(members).map(becomesReady));
});

afterAll(async () => {
  await Promise.all([agent.stop(), fleet.stop()]);
  await Promise.all(Object.values(members).map((member) => member.stop()));
  directory.remove();
});

describe('every cluster', () => {
  test('is listed in order and in pages, a limited agent by its namespaces', async () => {
    const first = await get(`${ALL}/api/v1/configmaps?limit=6`);
    expect([
      ...first.items.map(placeOf),
      '|',
      ...(await places(`${ALL}/api/v1/configmaps?limit=6&continue=${first.metadata.continue}`)),
    ]).toEqual([
      ...['a lab/notes', 'a shop/on-a', 'a shop/same', 'b lab/notes', 'b shop/same', 'edge lab/notes'],
      ...['|', 'edge shop/on-edge', 'edge shop/same'],
    ]);
    expect(Object.keys(JSON.parse(atob(first.metadata.resourceVersion)))).toEqual(['a', 'b', 'edge/lab', 'edge/shop']);
    const table = await get(`${ALL}/fleet${MAPS}?clusters=b,edge&fieldSelector=metadata.name!=on-edge`, TABLE);
    expect(table.rows.map(({ cells }) => cells.slice(0, 2))).toEqual([
      ['b:same', 'b'],
      ['edge:same', 'edge'],
    ]);
  });

  test('is watched, and an object from the watch can be written back to its own', async () => {
    const next = await watching(`${ALL}/fleet/api/v1/configmaps?watch=1&fieldSelector=metadata.namespace=lab`);
    const [, , { object }] = [await next(), await next(), await next()];
    const path = `${ALL}/fleet/api/v1/namespaces/lab/configmaps/${object.metadata.name}`;
    expect(await send('PUT', path, { ...object, data: { key: 'new' } })).toMatchObject({
      code: 200,
      metadata: { name: 'edge:notes' },
    });
    expect(await next()).toMatchObject({ type: 'MODIFIED', object: { metadata: { name: 'edge:notes' } } });
    const stored = await members.edge.get(make.configMap('lab', 'notes'));
    expect([stored.data.key, stored.metadata.annotations ?? {}]).toEqual(['new', {}]);
    expect(await send('PUT', path, object)).toMatchObject({ code: 409, reason: 'Conflict' });
  });

  test('gets a write only if it is the one holder, or is named, and the audit log says which', async () => {
    const patch = (name) => send('PATCH', `${ALL}${MAPS}/${name}`, { data: { by: name } }, MERGE);
    expect(await patch('same')).toMatchObject({
      code: 409,
      message: 'ambiguous objects in clusters [a, b, edge]: name the cluster, as in a:same',
    });
    expect([(await patch('on-a')).code, (await patch('b:same')).code, (await patch('none')).code]).toEqual([
      200, 200, 404,
    ]);
    const marks = Object.values(members).map(
      async (member) => (await member.get(make.configMap('shop', 'same'))).data.by,
    );
    expect(await Promise.all(marks)).toEqual([undefined, 'b:same', undefined]);
    const audited = readFileSync(join(directory.path, 'audit.log'), 'utf8')
      .trim()
      .split('\n')
      .map(JSON.parse)
      .filter(({ verb }) => verb === 'patch');
    expect(audited.map(({ objectRef, responseStatus }) => `${objectRef.name} ${responseStatus.code}`)).toEqual([
      '* 409',
      'a 200',
      'b 200',
      '* 404',
    ]);
  });

  test.each([
    ['POST', MAPS, 405],
    ['DELETE', MAPS, 405],
    ['GET', `${MAPS}?limit=x`, 400],
    ['GET', `${MAPS}?continue=x`, 400],
    ['GET', `${MAPS}?fieldSelector=spec.x=y`, 400],
    ['GET', `${MAPS}?labelSelector=a b`, 400],
    ['GET', `${MAPS}?watch=1&timeoutSeconds=x`, 400],
    ['GET', `${MAPS}/a:..`, 400],
    ['GET', `${MAPS}?clusters=z`, 404],
    ['GET', '/apis/example.com/v1/widgets', 404],
    ['GET', '/api/v1/watch/pods', 404],
    ['GET', '/version', 200],
  ])('%s %s gives %i', async (method, path, code) => {
    expect((await send(method, ALL + encodeURI(path))).code).toBe(code);
  });
});

test('the search proxy shows what registries select, and otherwise the control plane', async () => {
  expect(await get(`${SEARCH}${MAPS}`)).toMatchObject({ kind: 'ConfigMapList', items: [] });
  const registry = {
    apiVersion: 'search.karmada.io/v1alpha1',
    kind: 'ResourceRegistry',
    metadata: { name: 'maps' },
    spec: {
      targetCluster: { exclude: ['b'] },
      resourceSelectors: [{ apiVersion: 'v1', kind: 'ConfigMap', namespace: 'shop' }],
    },
  };
  expect((await send('POST', `${SEARCH}/apis/search.karmada.io/v1alpha1/resourceregistries`, registry)).code).toBe(201);
  const listed = await get(`${SEARCH}/api/v1/configmaps`);
  expect(listed.items.map(placeOf)).toEqual(['a shop/on-a', 'a shop/same', 'edge shop/on-edge', 'edge shop/same']);
  expect(await places(`${SEARCH}/api/v1/namespaces/lab/configmaps`)).toEqual([]);
  const codes = [
    get(`${SEARCH}${MAPS}/on-a`),
    get(`${SEARCH}${MAPS}/b:same`),
    get(`${SEARCH}/api/v1/namespaces/lab/configmaps/a:notes`),
    get(`${SEARCH}/api/v1/configmaps/on-a`),
    send('POST', SEARCH + MAPS, {}),
    get(`${SEARCH}${ALL}/api`),
  ];
  expect((await Promise.all(codes)).map(({ code }) => code)).toEqual([200, 404, 404, 404, 405, 400]);
  // Without a namespace, a name must not reach those that the registry leaves out.
  const outside = await get(`${SEARCH}/api/v1/configmaps/notes?watch=1&sendInitialEvents=true&timeoutSeconds=1`);
  expect(outside.message).toMatch('needs a cluster to watch');

  const next = await watching(`${SEARCH}/api/v1/configmaps?watch=1&resourceVersion=${listed.metadata.resourceVersion}`);
  await members.a.remove(make.configMap('shop', 'on-a'));
  expect(await next()).toMatchObject({ type: 'DELETED', object: { metadata: { name: 'on-a' } } });
  await fleet.control.patch(registry, { spec: { targetCluster: { exclude: ['a', 'b'] } } });
  expect(await next()).toMatchObject({ type: 'ERROR', object: { code: 410 } });
});

test('a caller sees only what both the control plane and the member allow', async () => {
  const proxy = { apiGroups: ['cluster.karmada.io'], resources: ['clusters/proxy'], verbs: ['get'] };
  const [ann, sam] = await Promise.all([
    userWith('ann', { ...proxy, resourceNames: ['a'] }),
    userWith('sam', { apiGroups: ['search.karmada.io'], resources: ['proxying/proxy'], verbs: ['get'] }),
  ]);
  for (const member of [members.a, members.b]) await member.create(make.roleBinding('shop', 'edit', 'ann'));
  const seen = await get(ALL + MAPS, {}, ann);
  expect([seen.items.map(placeOf), seen.warnings]).toEqual([['a shop/same'], []]);
  expect(placeOf(await get(`${ALL}${MAPS}/same`, {}, ann))).toBe('a shop/same');
  const refused = [
    ...[`${MAPS}/b:same`, `${MAPS}?clusters=a,b`, '/api/v1/namespaces/lab/configmaps'].map((path) =>
      get(ALL + path, {}, ann),
    ),
    send('DELETE', `${ALL}${MAPS}/a:same`, undefined, {}, ann),
    get(SEARCH + MAPS, {}, ann),
    get(ALL + MAPS, {}, sam),
    get(SEARCH + MAPS, {}, sam),
    get(`${SEARCH}/api/v1/secrets`, {}, sam),
  ];
  expect((await Promise.all(refused)).map(({ code }) => code)).toEqual(refused.map(() => 403));

  const may = async (verb) => {
    const spec = { resourceAttributes: { verb, resource: 'configmaps', namespace: 'shop' } };
    return (await send('POST', `${ALL}/apis/authorization.k8s.io/v1/selfsubjectaccessreviews`, { spec }, {}, ann))
      .status.allowed;
  };
  expect([await may('list'), await may('delete')]).toEqual([true, false]);

  const next = await watching(`${ALL}${MAPS}?watch=1`, ann);
  expect((await next()).type).toBe('ADDED');
  await fleet.control.patch(make.clusterRole('ann'), { rules: [{ ...proxy, resourceNames: ['edge'] }] });
  expect(await next()).toMatchObject({ type: 'ERROR', object: { code: 410 } });
});

test('a write does not settle for the one copy that the caller may change', async () => {
  const proxy = { apiGroups: ['cluster.karmada.io'], resources: ['clusters/proxy'] };
  const bea = await userWith(
    'bea',
    { ...proxy, verbs: ['get'], resourceNames: ['a', 'b'] },
    { ...proxy, verbs: ['delete'], resourceNames: ['a'] },
  );
  for (const member of [members.a, members.b]) await member.create(make.roleBinding('shop', 'admin', 'bea'));
  await members.b.create(make.configMap('shop', 'on-b'));
  const remove = async (name) => (await send('DELETE', `${ALL}${MAPS}/${name}`, undefined, {}, bea)).code;
  expect([await remove('same'), await remove('on-b'), await remove('a:none')]).toEqual([409, 403, 404]);
  expect(await members.b.get(make.configMap('shop', 'on-b'))).toBeDefined();
});

test('only a person who looks for pods on the control plane is pointed to the fleet view', async () => {
  const pods = '/api/v1/namespaces/default/pods';
  const kubectl = (command, session) => ({
    ...TABLE,
    'kubectl-command': `kubectl ${command}`,
    'kubectl-session': session,
  });
  expect((await get(pods, kubectl('get', '1'))).warnings).toEqual([expect.stringContaining('flotilla get pods')]);
  await get('/api/v1/namespaces/default/services', kubectl('get', '2'));
  for (const headers of [kubectl('get', '2'), TABLE, {}]) expect((await get(pods, headers)).warnings).toEqual([]);
  for (const reply of [await get(pods, kubectl('logs', '3')), await get(`${pods}/web/log`)]) {
    expect(reply).toMatchObject({ code: 400, message: expect.stringContaining('flotilla kubeconfig --fleet') });
  }
});

test('flotilla get shows every copy, and says when one is missing', async () => {
  const [table, json, absent, unknown] = await Promise.all([
    fleet.run('get', 'cm', 'same', '-A', '-C', 'a,edge'),
    fleet.run('get', 'configmap/on-edge', '-n', 'shop', '-o', 'json'),
    fleet.run('get', 'cm', 'none'),
    fleet.run('get', 'widgets'),
  ]);
  expect(table).toEqual([
    0,
    expect.stringMatching(/^NAMESPACE +NAME +CLUSTER .*\nshop +same +a .*\nshop +same +edge .*$/),
  ]);
  expect(JSON.parse(json[1]).items.map((one) => [placeOf(one), one.data])).toEqual([
    ['edge shop/on-edge', { key: 'value' }],
  ]);
  expect([absent, unknown]).toEqual([
    [1, 'error: configmaps "none" not found in default'],
    [1, 'error: no cluster has a resource type "widgets"'],
  ]);

  const watch = flotilla(['get', 'cm', '-n', 'shop', '-w', '--kubeconfig', join(directory.path, 'kubeconfig')]);
  onTestFinished(() => watch.stop());
  await watch.printed(/same +edge/);
  await members.a.create(make.configMap('shop', 'later'));
  await watch.printed(/later +a/);
  await members.b.stop();
  await watch.printed(/list again[^]*leaves out b[^]*later +a/);
  const [code, output] = await fleet.run('get', 'cm', 'same', '-n', 'shop', '-o', 'name');
  expect([code, output]).toEqual([
    3,
    'warning: the answer leaves out b (not ready)\nconfigmap/a:same\nconfigmap/edge:same',
  ]);
  expect(await send('DELETE', `${ALL}${MAPS}/later`)).toMatchObject({
    code: 409,
    message: expect.stringContaining('may also be in [b]'),
  });
  expect(sumsBy('cluster', 'flotilla_fleet_view_missing_total', await scrape(fleet.control)).b).toBeGreaterThan(0);
});
