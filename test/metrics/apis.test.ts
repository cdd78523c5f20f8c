// The metrics APIs over `a` and `b`, which are pushed to, and `edge`, whose agent has only the namespace `shop`.
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { agentArguments, joinForPull } from '../support/agents.ts';
import { apiAt } from '../support/api.ts';
import { FAST_PROBES } from '../support/at-rest.ts';
import { flotilla, temporaryDirectory, up } from '../support/flotilla.ts';
import { loadIn, workloadIn } from '../support/load.ts';
import { simulatedMember } from '../support/members.ts';
import { scrape, sumsBy } from '../support/metrics.ts';
import * as make from '../support/objects.ts';
import { frontOf } from '../support/proxies.ts';

const RESOURCE = '/apis/metrics.k8s.io/v1beta1';
const CUSTOM = '/apis/custom.metrics.k8s.io/v1beta2/namespaces/shop';
const EXTERNAL = '/apis/external.metrics.k8s.io/v1beta1/namespaces/shop';
const TOP_NODE = { 'kubectl-command': 'kubectl top node' };

const directory = temporaryDirectory();
const members = {};
let fleet, agent;

async function get(path, headers, api = fleet.control) {
  const reply = await api.raw('GET', path, undefined, headers);
  return { ...JSON.parse(reply.text), code: reply.code, warnings: [reply.headers.warning ?? []].flat() };
}
const placeOf = ({ metadata: { annotations, namespace, name } }) =>
  [annotations['resource.karmada.io/query-from-cluster'], namespace, name].filter(Boolean).join(' ');
const places = async (...request) => (await get(...request)).items.map(placeOf);
const values = async (path) => (await get(path)).items.map(({ value }) => value);
const becomesReady = (name) =>
  vi.waitUntil(async () => make.conditionIn(await fleet.control.get(make.cluster(name)), 'Ready')?.status === 'True', {
    timeout: 30_000,
  });

async function busyMember(figure) {
  const member = await simulatedMember(1);
  const load = { 'pods.db.cpu': figure, 'pods.db.memory': '1Gi', 'pods.db.queries': figure };
  await member.create(
    make.namespace('shop'),
    workloadIn('shop', 'db', 1, ['app', 'proxy']),
    loadIn('shop', { ...load, 'object.services.db.hits': figure, 'external.queue': figure }),
    workloadIn('kube-system', 'dns', 1),
    loadIn('kube-system', { 'pods.dns.cpu': '100m' }),
  );
  return member;
}

async function userWith(name, ...grants) {
  await fleet.control.create(...grants);
  const [, token] = await fleet.run('token', 'create', name);
  return apiAt({ server: fleet.control.server, ca: fleet.control.ca, token });
}

beforeAll(async () => {
  const starting = up(directory.path, FAST_PROBES);
  Object.assign(members, { a: await busyMember('1'), b: await busyMember('2'), edge: await busyMember('4') });
  fleet = await starting;
  await fleet.control.create(make.namespace('shop'), ...make.joining('a', members.a), ...make.joining('b', members.b));
  await joinForPull(directory.path, directory.path, 'edge');
  agent = flotilla([...agentArguments(directory.path, 'edge', members.edge), '--namespaces', 'shop']);
  await Promise.all(Object.keys(members).map(becomesReady));
});

afterAll(async () => {
  await Promise.all([agent.stop(), fleet.stop()]);
  await Promise.all(Object.values(members).map((member) => member.stop()));
  directory.remove();
});

describe('pods and nodes', () => {
  test('a list has the namesakes of every cluster, and of a limited agent only its namespaces', async () => {
    const inShop = ['a shop db-0', 'b shop db-0', 'edge shop db-0'];
    expect(await places(`${RESOURCE}/namespaces/shop/pods`)).toEqual(inShop);
    expect(await places(`${RESOURCE}/pods`)).toEqual(['a kube-system dns-0', 'b kube-system dns-0', ...inShop]);
    expect((await get(`${RESOURCE}/namespaces/kube-system/pods`)).warnings).toEqual([]);
  });

  test('selectors narrow it', async () => {
    const selecting = (query) => places(`${RESOURCE}/pods?${new URLSearchParams(query)}`);
    expect(await selecting({ labelSelector: 'app=db,flotilla.dev/cluster notin (a,edge)' })).toEqual(['b shop db-0']);
    expect(await selecting({ fieldSelector: 'metadata.namespace!=shop,metadata.name=dns-0' })).toHaveLength(2);
    expect(await selecting({ fieldSelector: 'metadata.name=other' })).toEqual([]);
  });

  test('a get of a namesake needs its cluster', async () => {
    expect(await get(`${RESOURCE}/namespaces/shop/pods/db-0`)).toMatchObject({
      code: 409,
      message: expect.stringMatching(/^the pod\(db-0\) found in more than one clusters: .* a:db-0/),
    });
    expect(await get(`${RESOURCE}/namespaces/shop/pods/edge:db-0`)).toMatchObject({
      kind: 'PodMetrics',
      containers: [{ usage: { cpu: '2' } }, { usage: { cpu: '2' } }],
    });
  });

  test("a table adds up a pod's containers", async () => {
    const accept = 'application/json;as=Table;v=v1;g=meta.k8s.io';
    const { columnDefinitions, rows } = await get(`${RESOURCE}/namespaces/shop/pods`, { accept });
    expect(columnDefinitions.map(({ name }) => name)).toEqual(['Name', 'cpu', 'memory', 'Window', 'Cluster']);
    expect(rows[1].cells).toEqual(['db-0', '2', '1Gi', '15s', 'b']);
  });

  test("only kubectl top node is shown the members' nodes, under names that differ", async () => {
    const qualified = ['a a:node-1', 'b b:node-1', 'edge edge:node-1'];
    expect(await places(`${RESOURCE}/nodes`, TOP_NODE)).toEqual(qualified);
    expect(await places('/api/v1/nodes', TOP_NODE)).toEqual(qualified);
    expect(await get('/api/v1/nodes/b:node-1', TOP_NODE)).toMatchObject({ status: { allocatable: { cpu: '16' } } });
    expect(await places(`${RESOURCE}/nodes`)).toEqual(['a node-1', 'b node-1', 'edge node-1']);
    expect(await places('/api/v1/nodes')).toEqual([]);
  });
});

test("pods' custom metrics stay apart, and other objects' are added", async () => {
  const { items } = await get(`${CUSTOM}/pods/*/queries?labelSelector=app%3Ddb`);
  const byCluster = items.map(({ metric, value }) => `${metric.selector.matchLabels['flotilla.dev/cluster']} ${value}`);
  expect(byCluster).toEqual(['a 1', 'b 2', 'edge 4']);
  expect(await values(`${CUSTOM}/services/db/hits`)).toEqual(['7']);
  expect((await get(`${CUSTOM.replace('v1beta2', 'v1beta1')}/services/*/hits`)).items).toMatchObject([
    { metricName: 'hits', window: 15, value: '7' },
  ]);
});

test('an external metric is the greatest that a member reports, or their sum', async () => {
  expect(await values(`${EXTERNAL}/queue`)).toEqual(['4']);
  expect(await values(`${EXTERNAL}/queue?combineSeries=Sum`)).toEqual(['7']);
});

test.each([
  [404, `${RESOURCE}/namespaces/shop/pods/other`],
  [404, `${RESOURCE}/namespaces/shop/nodes`],
  [404, `${CUSTOM}/pods/*/other`],
  [404, `${EXTERNAL}/other`],
  [400, `${RESOURCE}/pods?fieldSelector=spec.nodeName%3Da`],
  [400, `${RESOURCE}/pods?labelSelector=a%20b`],
  [400, `${RESOURCE}/namespaces/shop/pods/a:..`],
  [400, `${CUSTOM}/pods/*/queries?metricLabelSelector=a%20b`],
  [400, `${EXTERNAL}/queue?combineSeries=Mean`],
  [405, `${RESOURCE}/pods?watch=true`],
])('%i for %s', async (code, path) => {
  expect(await get(path)).toMatchObject({ kind: 'Status', code, warnings: [] });
});

test('discovery lists each metric once, in both forms', async () => {
  const namesIn = async (apiVersion) => (await get(`/apis/${apiVersion}`)).resources.map(({ name }) => name);
  await expect.poll(() => namesIn('custom.metrics.k8s.io/v1beta1')).toEqual(['pods/queries', 'services/hits']);
  await expect.poll(() => namesIn('external.metrics.k8s.io/v1beta1')).toEqual(['queue']);
  const { items } = await get('/apis', {
    accept: 'application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList',
  });
  expect(items.find(({ metadata }) => metadata.name === 'custom.metrics.k8s.io').versions[0]).toMatchObject({
    version: 'v1beta2',
    freshness: 'Current',
    resources: [{ resource: 'pods', subresources: [{ subresource: 'queries' }] }, { resource: 'services' }],
  });
});

test.each([
  ['metrics.k8s.io/v1beta1', 'namespaces/{namespace}/pods/{name}', 'get', 'containers'],
  ['metrics.k8s.io/v1beta1', 'nodes/{name}', 'get', 'usage'],
  ['authorization.k8s.io/v1', 'selfsubjectaccessreviews', 'post', 'spec'],
])('OpenAPI leads kubectl explain from %s/%s to its fields', async (apiVersion, resource, method, field) => {
  const { paths, components } = await get((await get('/openapi/v3')).paths[`apis/${apiVersion}`].serverRelativeURL);
  const { kind } = paths[`/apis/${apiVersion}/${resource}`][method]['x-kubernetes-group-version-kind'];
  const schema = Object.values(components.schemas).find(
    (one) => one['x-kubernetes-group-version-kind']?.[0].kind === kind,
  );
  expect(schema.properties).toHaveProperty(field);
});

test("view shows the pods of the fleet's namespaces, and neither nodes nor the members' own namespaces", async () => {
  const nodes = { ...make.clusterRole('nodes'), rules: [{ apiGroups: [''], resources: ['nodes'], verbs: ['list'] }] };
  const [ann, bob] = await Promise.all([
    userWith('ann', make.roleBinding('shop', 'view', 'ann')),
    userWith('bob', nodes, ...['view', 'nodes'].map((role) => make.roleBinding(undefined, role, 'bob'))),
  ]);
  expect(await places(`${RESOURCE}/namespaces/shop/pods`, {}, ann)).toHaveLength(3);
  expect(await places(`${RESOURCE}/pods`, {}, bob)).toEqual(['a shop db-0', 'b shop db-0', 'edge shop db-0']);
  const refused = await Promise.all([
    get(`${RESOURCE}/pods`, {}, ann),
    get(`${CUSTOM}/pods/*/queries`, {}, ann),
    get(`${RESOURCE}/namespaces/kube-system/pods`, {}, bob),
    get(`${RESOURCE}/nodes`, {}, bob),
    get('/api/v1/nodes', TOP_NODE, bob),
  ]);
  expect(refused.map(({ code }) => code)).toEqual([403, 403, 403, 403, 403]);
});

test('an APIService for these groups is still a template', async () => {
  const service = {
    apiVersion: 'apiregistration.k8s.io/v1',
    kind: 'APIService',
    metadata: { name: 'v1beta1.metrics.k8s.io' },
    spec: { group: 'metrics.k8s.io', version: 'v1beta1', groupPriorityMinimum: 100, versionPriority: 100 },
  };
  await fleet.control.create(service, make.clusterPolicy('metrics', service, make.on('a')));
  await expect.poll(() => members.a.get(service)).toBeDefined();
  expect(await places(`${RESOURCE}/nodes`)).toHaveLength(3);
});

test('a member is asked in v1beta1 if it must be, and is named when it is missing', async () => {
  members.c = await simulatedMember(1);
  const front = await frontOf(members.c);
  const hits = {
    describedObject: { kind: 'Service', namespace: 'shop', name: 'db' },
    metricName: 'hits',
    value: '500m',
  };
  front.answers = (line) => line.endsWith('/v1beta1/namespaces/shop/services/db/hits') && { items: [hits] };
  await fleet.control.create(...make.joining('c', front), make.cluster('away', { syncMode: 'Pull' }));
  await becomesReady('c');
  expect(await values(`${CUSTOM}/services/db/hits`)).toEqual(['7500m']);

  front.refuses = (line) => line.includes('metrics.k8s.io') && 503;
  const warnings = ['away (not ready)', 'c (the request failed)'].map((gap) => `299 - "the answer leaves out ${gap}"`);
  expect(await get(`${RESOURCE}/namespaces/shop/pods`)).toMatchObject({ items: { length: 3 }, warnings });
  expect(await get(`${EXTERNAL}/other`)).toMatchObject({ code: 404, warnings });
  expect(sumsBy('cluster', 'flotilla_metrics_api_missing_total', await scrape(fleet.control))).toMatchObject({ c: 2 });
});
