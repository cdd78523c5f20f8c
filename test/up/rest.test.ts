import { once } from 'node:events';
import { connect } from 'node:tls';
import { promisify } from 'node:util';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { collectionPath, pathTo } from '../support/api.ts';
import { demo } from '../support/flotilla.ts';
import {
  configMap,
  definition,
  deployment,
  namespace,
  on,
  policy,
  uniqueName,
  withMetadata,
  works,
} from '../support/objects.ts';

let flotilla, control, ns;
beforeAll(async () => void ({ control } = flotilla = await demo()));
afterAll(() => flotilla.dispose());
beforeEach(() => control.create(namespace((ns = uniqueName()))).then(() => undefined));

const names = (items) => items.map(({ metadata }) => metadata.name);
const ownedBy = (...owners) => ({
  ownerReferences: owners.map(({ apiVersion, kind, metadata: { name, uid } }) => ({
    apiVersion,
    kind,
    name,
    uid,
    blockOwnerDeletion: true,
  })),
});
const held = { finalizers: ['example.com/hold'] };
const release = (object) => control.patch(object, { metadata: { finalizers: null } });

/** `code Reason: message`, from the Status that a request is refused with. */
async function refusal(method, path, body, headers) {
  const { code, text } = await control.raw(
    method,
    path,
    typeof body === 'object' ? JSON.stringify(body) : body,
    headers,
  );
  const status = JSON.parse(text);
  expect(status).toMatchObject({ kind: 'Status', status: 'Failure', code });
  return `${code} ${status.reason}: ${status.message}`;
}

describe('bad input is refused with its cause, and changes nothing', () => {
  test.each([
    ['malformed JSON', () => '{"metadata":', '400 BadRequest: malformed JSON'],
    ['no object', () => '[]', '400 BadRequest: a ConfigMap must be a JSON object'],
    [
      'a value of the wrong type',
      () => configMap(ns, 'a', { key: 1 }),
      '400 BadRequest: this is not a ConfigMap: data.key: must be of type string',
    ],
    ['another kind', () => ({ ...configMap(ns, 'a'), kind: 'Secret' }), '400 BadRequest: kind: expected "ConfigMap"'],
    ['another namespace', () => configMap('default', 'a'), '400 BadRequest: metadata.namespace is "default"'],
    [
      'an illegal name',
      () => configMap(ns, 'A'),
      '422 Invalid: ConfigMap "A" is invalid: metadata.name: "A" must consist of',
    ],
    [
      'an unknown field',
      () => ({ ...configMap(ns, 'a'), date: {} }),
      '400 BadRequest: strict decoding error: unknown field "date"',
    ],
    ['a body over the limit', () => configMap(ns, 'a', { key: 'x'.repeat(3 << 20) }), '413 RequestEntityTooLarge'],
  ])('%s', async (_, body, expected) => {
    expect(await refusal('POST', `${collectionPath(configMap(ns))}?fieldValidation=Strict`, body())).toContain(
      expected,
    );
    expect(await control.list(configMap(ns))).toEqual([]);
  });

  test('a body far over the limit, from a client that reads nothing until it has sent it all', async () => {
    const { hostname: host, port } = new URL(control.server);
    const [socket, length] = [connect({ host, port, ca: control.ca }).pause(), 32 << 20];
    const head = [`POST ${collectionPath(configMap(ns))} HTTP/1.1`, `host: ${host}`, `content-length: ${length}`];
    socket.write(
      [...head, `authorization: Bearer ${control.token}`, 'content-type: application/json', '', ''].join('\r\n'),
    );
    await promisify(socket.write).call(socket, Buffer.alloc(length));
    expect(String(await once(socket.resume(), 'data'))).toContain('413');
    socket.destroy();
  });

  test('a policy that breaks a rule', async () => {
    const broken = policy('a', configMap(ns, 'a'), { spreadConstraints: [{ minGroups: 3, maxGroups: 2 }] });
    const { code, text } = await control.raw('POST', collectionPath(broken), JSON.stringify(broken));
    const cause = {
      field: 'spec.placement.spreadConstraints[0].maxGroups',
      message: 'maxGroups lower than minGroups is not allowed',
    };
    expect([code, JSON.parse(text).details.causes]).toMatchObject([422, [cause]]);
    expect(await control.get(broken)).toBeUndefined();
  });

  test('a Work whose manifest has malformed metadata', async () => {
    const manifests = [configMap({ toString: 1 }, 'a')];
    const work = { ...works, metadata: { namespace: ns, name: 'w' }, spec: { workload: { manifests } } };
    expect(await refusal('POST', collectionPath(work), work)).toContain(
      'manifests[0].metadata.namespace: must be of type string',
    );
  });

  test('a second definition of one kind', async () => {
    const first = await control.create(definition('twice.example', 'v1', 'Widget'));
    const spec = { ...first.spec, names: { kind: 'Widget', plural: 'widgetz' } };
    const second = { ...first, metadata: { name: 'widgetz.twice.example' }, spec };
    expect(await refusal('POST', collectionPath(second), second)).toContain(
      'spec.names.kind: is already defined by widgets.twice.example',
    );
  });

  test('a stale resourceVersion', async () => {
    const stale = await control.create(configMap(ns, 'a'));
    const fresh = await control.patch(stale, { data: { key: 'new' } });
    expect(await refusal('PUT', pathTo(stale), stale)).toMatch(/^409 Conflict: .*metadata\.resourceVersion is/);
    expect(await refusal('DELETE', pathTo(stale), { preconditions: stale.metadata })).toMatch(
      /^409 Conflict: .*preconditions\.resourceVersion/,
    );
    expect(await control.get(stale)).toEqual(fresh);
  });

  test.each([
    ['POST', '/api/v1/namespaces/absent/configmaps', '404 NotFound: namespaces "absent" not found'],
    ['POST', '/api/v1/configmaps', '405 MethodNotAllowed'],
    ['DELETE', '/api/v1/namespaces', '405 MethodNotAllowed'],
    ['DELETE', '/api/v1/namespaces/kube-system', '403 Forbidden: namespace "kube-system" is permanent'],
    ['DELETE', '/api/v1/namespaces/karmada-es-member1', '403 Forbidden: this namespace holds everything'],
    ['PATCH', '/api/v1/namespaces/default', '415 UnsupportedMediaType'],
    ['GET', '/apis/absent.example/v1/things', '404 NotFound'],
    ['GET', '/api/v1/namespaces/%zz', '400 BadRequest'],
    ['GET', '/api/v1/configmaps?limit=-1', '400 BadRequest: limit must be a whole number'],
    ['GET', '/api/v1/configmaps?watch=true&fieldSelector=data.key=a', '400 BadRequest: fieldSelector'],
    ['GET', '/api/v1/configmaps?continue=nonsense', '400 BadRequest: continue'],
  ])('%s %s', async (method, path, expected) => {
    expect(await refusal(method, path, method === 'POST' ? { metadata: { name: 'a' } } : undefined)).toContain(
      expected,
    );
  });
});

test.each(['/version', '/apis', '/openapi/v3', '/metrics', '/readyz', '/api/v1/secrets', '/absent'])(
  'no token, no entry to %s',
  async (path) => {
    for (const authorization of ['', 'Bearer wrong']) {
      expect(await refusal('GET', path, undefined, { authorization })).toMatch(/^401 Unauthorized/);
    }
  },
);

test('fields that are unknown or not acted on draw warnings', async () => {
  const sent = policy('a', configMap(ns, 'a'), on('member1'), { association: true, 'typo\n"é': 1 });
  const { code, headers } = await control.raw('POST', collectionPath(sent), JSON.stringify(sent));
  expect([code, headers.warning]).toEqual([
    201,
    [
      '299 - "unknown field \\"spec.typo?\\"?\\""',
      '299 - "spec.association is stored, but Flotilla does not act on it"',
    ],
  ]);
});

test('status and scale have their own doors, and the generation follows the spec', async () => {
  const stateOf = ({ metadata, spec, status }) => [metadata.generation, spec.replicas, status?.replicas];
  const web = await control.create({ ...deployment(ns, 'web', 1), status: { replicas: 9 } });
  expect(stateOf(await control.patch(web, { spec: { replicas: 2 }, status: { replicas: 8 } }))).toEqual([
    2,
    2,
    undefined,
  ]);
  expect(stateOf(await control.patch(web, { spec: { replicas: 5 }, status: { replicas: 3 } }, '/status'))).toEqual([
    2, 2, 3,
  ]);
  expect(await control.patch(web, { spec: { replicas: 4 } }, '/scale')).toMatchObject({
    kind: 'Scale',
    status: { replicas: 3, selector: 'app=web' },
  });
  await control.patch(web, { spec: { replicas: 7 } }, '?dryRun=All');
  expect(stateOf(await control.get(web))).toEqual([3, 4, 3]);
});

test('concurrent patches are all kept', async () => {
  const map = await control.create(configMap(ns, 'a', {}));
  await Promise.all(Array.from({ length: 20 }, (_, index) => control.patch(map, { data: { [`key${index}`]: '' } })));
  expect(Object.keys((await control.get(map)).data)).toHaveLength(20);
});

test('pages show one moment', async () => {
  await control.create(...['a', 'b', 'c'].map((name) => configMap(ns, name)));
  const first = await control.call('GET', `${collectionPath(configMap(ns))}?limit=2`);
  await Promise.all([control.remove(configMap(ns, 'c')), control.create(configMap(ns, 'd'))]);
  expect([names(first.items), names(await control.list(configMap(ns), `continue=${first.metadata.continue}`))]).toEqual(
    [['a', 'b'], ['c']],
  );
});

test('a watch resumes from a version, and sees objects leave and enter its selection', async () => {
  const map = await control.create(withMetadata(configMap(ns, 'a'), { labels: { tier: 'web' } }));
  const watching = control.watch(map, `labelSelector=tier=web&resourceVersion=${map.metadata.resourceVersion}`, 4);
  for (const labels of [{ n: '1' }, { tier: 'db' }, { n: '2' }, { tier: 'web' }]) {
    await control.patch(map, { metadata: { labels } });
  }
  await control.remove(map);
  expect((await watching).map(({ type }) => type)).toEqual(['MODIFIED', 'DELETED', 'ADDED', 'DELETED']);
  expect(await control.watch(map, 'resourceVersion=1', 1)).toMatchObject([{ type: 'ERROR', object: { code: 410 } }]);
});

describe('deletion', () => {
  const left = () =>
    expect.poll(async () =>
      (await control.list(configMap(ns))).map(({ metadata }) => [metadata.name, metadata.ownerReferences?.length]),
    );

  test('takes a dependent with its last owner, unless it is orphaned or its owner is of an unknown kind', async () => {
    const [a, b, c] = await Promise.all(['a', 'b', 'c'].map((name) => control.create(configMap(ns, name))));
    const dependents = { shared: ownedBy(a, b), orphan: ownedBy(c), foreign: ownedBy({ ...a, kind: 'Unknown' }) };
    await control.create(
      ...Object.entries(dependents).map(([name, owners]) => withMetadata(configMap(ns, name), owners)),
    );
    await Promise.all([control.remove(a), control.remove(c, { propagationPolicy: 'Orphan' })]);
    await left().toEqual([
      ['b', undefined],
      ['foreign', 1],
      ['orphan', undefined],
      ['shared', 1],
    ]);
    await control.remove(b);
    await left().toEqual([
      ['foreign', 1],
      ['orphan', undefined],
    ]);
  });

  test('in the foreground waits for the dependents', async () => {
    const owner = await control.create(configMap(ns, 'owner'));
    const child = await control.create(withMetadata(configMap(ns, 'child'), { ...ownedBy(owner), ...held }));
    await control.remove(owner, { propagationPolicy: 'Foreground' });
    await expect.poll(async () => (await control.get(child)).metadata.deletionTimestamp).toBeDefined();
    expect(await control.get(owner)).toBeDefined();
    await release(child);
    await left().toEqual([]);
  });

  test('of a namespace closes it, and waits until it is empty', async () => {
    const slow = await control.create(configMap(ns, 'quick'), withMetadata(configMap(ns, 'slow'), held));
    expect((await control.remove(namespace(ns))).status.phase).toBe('Terminating');
    await expect(control.create(configMap(ns, 'late'))).rejects.toThrow('is being deleted');
    await left().toEqual([['slow', undefined]]);
    await release(slow);
    await expect.poll(() => control.get(namespace(ns))).toBeUndefined();
  });

  test('of a protected object is refused', async () => {
    const map = await control.create(
      withMetadata(configMap(ns, 'a'), { labels: { 'resourcetemplate.karmada.io/deletion-protected': 'Always' } }),
    );
    await expect(control.remove(map)).rejects.toThrow('This resource is protected');
  });
});

test('a defined kind is served at once, by its schema, and goes with its objects and their dependents', async () => {
  const properties = { sides: { type: 'integer', minimum: 3 }, colour: { type: 'string', default: 'red' } };
  const shapes = definition('example.com', 'v1', 'Shape', {
    type: 'object',
    properties: { spec: { type: 'object', properties } },
  });
  const shape = (spec) => ({
    apiVersion: 'example.com/v1',
    kind: 'Shape',
    metadata: { namespace: ns, name: 's' },
    spec,
  });
  const documents = async () => (await control.call('GET', '/openapi/v3')).paths['apis/example.com/v1'];

  await control.create(shapes);
  expect((await control.call('GET', '/apis/example.com/v1')).resources.map(({ name }) => name)).toEqual([
    'shapes',
    'shapes/status',
  ]);
  await expect(control.create(shape({ sides: 2 }))).rejects.toThrow('spec.sides: must be at least 3');
  const stored = await control.create(shape({ sides: 3, typo: 1 }));
  expect(stored.spec).toEqual({ sides: 3, colour: 'red' });

  const before = await documents();
  await control.patch(shapes, { spec: { versions: definition('example.com', 'v1', 'Shape').spec.versions } });
  expect(await documents()).not.toEqual(before);

  await control.create(withMetadata(configMap(ns, 'owned'), ownedBy(stored)));
  await control.remove(shapes);
  await expect.poll(documents).toBeUndefined();
  expect(await control.list(configMap(ns))).toEqual([]);
  await control.create(shapes);
  expect(await control.list(shape())).toEqual([]);
});

test('readiness and metrics are served', async () => {
  expect(await control.raw('GET', '/readyz')).toMatchObject({ code: 200, text: 'ok' });
  expect((await control.raw('GET', '/metrics')).text).toMatch(
    /^flotilla_reconciles_total\{controller="scheduler",result="done"\} \d+$/m,
  );
});
