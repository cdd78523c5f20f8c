import { beforeAll, expect, test } from 'vitest';
import { useDemo } from '../support/demo-fixture.ts';
import { grpcClient } from '../support/grpc.ts';
import { boundTo, proxyRole } from '../support/identity.ts';
import * as make from '../support/objects.ts';
import { cached, registry, SEARCH, searchRole, selecting } from '../support/search.ts';
import { until } from '../support/until.ts';

const it = useDemo();
const MAPS = '/api/v1/namespaces/shop/configmaps';
const labelled = (name, app) => make.withMetadata(make.configMap('shop', name), { labels: { app } });
const all = registry('all', [selecting('v1', 'ConfigMap'), selecting('v1', 'Node')]);
const read = (path, headers) => cached(it.control, path, headers);

beforeAll(async () => {
  for (const member of Object.values(it.members)) {
    await member.create(make.namespace('shop'), labelled('web', 'web'), labelled('cart', 'cart'));
  }
  await it.control.create(all);
  await until('it is ready', async () => make.conditionIn(await it.control.get(all), 'Ready')?.status === 'True');
});

test('a list is in order, and its pages have each object once', async () => {
  const { body, places, warnings } = await read(MAPS);
  expect([body.kind, body.metadata, warnings]).toEqual(['ConfigMapList', {}, []]);
  expect(places).toEqual([1, 2, 3].flatMap((index) => [`member${index}/shop/cart`, `member${index}/shop/web`]));
  const first = await read(`${MAPS}?limit=3`);
  const second = await read(`${MAPS}?limit=3&continue=${first.body.metadata.continue}`);
  expect([[...first.places, ...second.places], second.body.metadata]).toEqual([places, {}]);
});

test.each([
  ['/web?clusters=member1,member3', ['member1/shop/web', 'member3/shop/web']],
  ['/member2:cart', ['member2/shop/cart']],
  ['?labelSelector=app!=web,search.flotilla.dev/cluster=member3', ['member3/shop/cart']],
  ['?fieldSelector=metadata.name=web&clusters=member2&limit=9223372036854775807', ['member2/shop/web']],
  ['/web,metadata.name!=x', []],
])('%s finds %j', async (rest, places) => expect((await read(MAPS + rest)).places).toEqual(places));

test("a table has the cluster, and the kind's columns", async () => {
  const { body } = await read('/api/v1/nodes?limit=1', { accept: 'application/json;as=Table;v=v1;g=meta.k8s.io' });
  expect(body.columnDefinitions.map(({ name }) => name).slice(0, 4)).toEqual(['Name', 'Cluster', 'Status', 'Roles']);
  expect(body.rows.map(({ cells }) => cells.slice(0, 3))).toEqual([['node-1', 'member1', 'Ready']]);
});

test.each([
  ['/api/v1', 400, 'must name a resource'],
  [`${MAPS}/web/status`, 400, 'no subresources'],
  [`${MAPS}?watch=true`, 405, 'cannot be watched'],
  [`${MAPS}?limit=many`, 400, 'limit must be a whole number'],
  [`${MAPS}?continue=x`, 400, 'not a token'],
  [`${MAPS}?labelSelector=a%20b`, 400, 'labelSelector'],
  [`${MAPS}?fieldSelector=data.key=value`, 400, 'fieldSelector'],
  ['/api/v1/gadgets', 500, 'knows no gadgets'],
])('%s is refused', async (path, code, error) => {
  expect((await read(path)).body).toMatchObject({ kind: 'Status', code, error: expect.stringContaining(error) });
});

test('an empty answer says why', async () => {
  expect(await read('/api/v1/services')).toMatchObject({
    places: [],
    warnings: ['no ResourceRegistry selects v1 Service'],
  });
  expect((await read(`${MAPS}?clusters=nowhere`)).warnings).toEqual([
    'the answer leaves out nowhere (no such cluster)',
  ]);
});

test('a caller sees only what the control plane and each member let them list', async () => {
  const [ann, asAnn] = [{ kind: 'User', name: 'ann' }, { 'impersonate-user': 'ann' }];
  expect((await read(MAPS, asAnn)).code).toBe(403);
  await it.control.create(searchRole('search'), boundTo('search', ann));
  await expect
    .poll(() => read(MAPS, asAnn))
    .toMatchObject({ places: [], warnings: [expect.stringContaining('no cluster')] });

  for (const name of ['member1', 'member3']) await it.members[name].create(make.roleBinding('shop', 'view', 'ann'));
  await it.control.create(proxyRole('proxy', 'member1', 'member2'), boundTo('proxy', ann));
  const refused = (names) => [`the answer leaves out ${names} (you may not read this there)`];
  await expect
    .poll(() => read(MAPS, asAnn))
    .toMatchObject({ places: ['member1/shop/cart', 'member1/shop/web'], warnings: refused('member2') });
  // The answer does not show which kinds are registered.
  for (const plural of ['configmaps', 'services']) {
    expect(await read(`/api/v1/${plural}`, asAnn)).toMatchObject({ places: [], warnings: refused('member1, member2') });
  }
  expect((await it.control.raw('GET', '/admin/v1/registries', undefined, asAnn)).code).toBe(403);

  await it.control.create(
    registry('services', [selecting('v1', 'Service', 'shop'), selecting('v1', 'Service', 'default')]),
  );
  await it.members.member1.create(make.service('shop', 'web'), make.service('default', 'other'));
  await expect.poll(async () => (await read('/api/v1/services')).places).toContain('member1/default/other');
  expect((await read('/api/v1/services', asAnn)).places).toEqual(['member1/shop/web']);
});

test('not even an administrator can call the search service itself', async () => {
  await expect(grpcClient('Search', it.grpcPort, it.control).call('List', {})).rejects.toThrow('PERMISSION_DENIED');
});

test('a registry is checked against the kinds that are served, and OpenSearch is not used', async () => {
  const misspelt = registry('misspelt', [selecting('v1', 'deployments')]);
  await expect(it.control.create(misspelt)).rejects.toThrow('did you mean apps/v1 Deployment?');
  const backed = {
    ...all,
    spec: { ...all.spec, backendStore: { openSearch: { addresses: ['https://search.invalid'] } } },
  };
  const body = JSON.stringify(make.withMetadata(backed, { name: 'backed' }));
  const { headers } = await it.control.raw('POST', `${SEARCH}/resourceregistries?dryRun=All`, body);
  expect(headers.warning).toContain('spec.backendStore.openSearch is stored, but Flotilla does not act on it');
  await expect(it.control.call('GET', `${SEARCH}/search/opensearch/api/v1/pods`)).rejects.toThrow('not supported');
  const { resources } = await it.control.call('GET', SEARCH);
  expect(resources.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['resourceregistries', 'search', 'proxying']),
  );
});

test('a registry at its limit says so in answers, and explain says what to do', async () => {
  const small = registry('small', [selecting('v1', 'Namespace')], { limits: { objects: 1 } });
  await it.control.create(small);
  await expect
    .poll(async () => (await read('/api/v1/namespaces')).warnings)
    .toEqual(["the answer leaves out member1, member2, member3 (over a ResourceRegistry's limit)"]);
  const [code, text] = await it.run('explain', 'resourceregistry/small');
  expect([code, text]).toEqual([
    0,
    expect.stringMatching(/small: OverLimit[^]*Raise spec.limits[^]*member3 +Namespace +OverLimit/),
  ]);
});
