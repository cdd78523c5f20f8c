import { Readable } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { replyBudgets, watchBudget } from './budget.ts';
import { choiceOf } from './choice.ts';
import { united } from './discovery.ts';
import { eventsIn, membersAs } from './members.ts';
import { partOf } from './part.ts';
import { formatPosition, parseCursor, parsePosition } from './position.ts';
import { presentTable } from './present.ts';
import { restoreBody } from './restore.ts';

const SOURCE = 'resource.karmada.io/cached-from-cluster';
const version = (versions) => formatPosition(new Map(Object.entries(versions)));
const chunks = (...texts) => Readable.from(texts.map((text) => Buffer.from(text)));

describe('naming clusters', () => {
  const CLUSTERS = ['a', 'b', 'c'];
  test.each([
    ['db-0', '', 'abc', 'db-0', '', false],
    ['b:db-0', '', 'b', 'db-0', '', true],
    ['system:node', '', 'abc', 'system:node', '', false],
    ['b:system:node', '', 'b', 'system:node', '', true],
    ['', 'clusters=a,c', 'ac', '', '', undefined],
    ['b:db-0', 'clusters=a', '', 'db-0', '', true],
    ['', 'labelSelector=app=db,search.flotilla.dev/cluster notin (a,b)', 'c', '', 'labelSelector=app=db', undefined],
    ['', 'labelSelector=flotilla.dev/cluster=a', 'a', '', '', undefined],
    ['', 'labelSelector=service-name=b:web', 'b', '', 'labelSelector=service-name=web', undefined],
    ['', 'fieldSelector=metadata.name=c:db-0', 'c', '', 'fieldSelector=metadata.name=db-0', true],
    ['', 'fieldSelector=metadata.name=db-0', 'abc', '', 'fieldSelector=metadata.name=db-0', false],
    [
      '',
      'fieldSelector=spec.nodeName=a:n1,reason=b:x',
      'a',
      '',
      'fieldSelector=spec.nodeName=n1,reason=b:x',
      undefined,
    ],
  ])('"%s" with "%s" is about %s', (asked, query, clusters, name, rest, isQualified) => {
    const choice = choiceOf(asked, new URLSearchParams(query), (one) => CLUSTERS.includes(one));
    expect(CLUSTERS.filter(choice.includes).join('')).toBe(clusters);
    expect([choice.name, decodeURIComponent(choice.query.toString()), choice.isQualified]).toEqual([
      name,
      rest,
      isQualified,
    ]);
  });

  test('a name cannot climb out of its path', () => {
    expect(() => choiceOf('a:..', new URLSearchParams(), () => true)).toThrow('may not hold ".."');
  });
});

test("a position is JSON with sorted keys, and a member's own version is none", () => {
  expect(atob(version({ b: '2', 9: '3', 10: '1' }))).toBe('{"10":"1","9":"3","b":"2"}');
  for (const text of ['', '0', '12345', btoa('[]'), btoa('{"a":1}')]) expect(parsePosition(text)).toBeUndefined();
  expect(() => parseCursor(btoa('{"rv":{},"cluster":"a"}'))).toThrow('not a token');
});

test('a table has the columns of the first member, whatever the order of the others', () => {
  const tableOn = (cluster, names, cells) =>
    partOf(cluster, {
      apiVersion: 'meta.k8s.io/v1',
      kind: 'Table',
      columnDefinitions: names.map((name) => ({ name })),
      rows: [{ cells, object: { metadata: { name: 'x' } } }],
    });
  const parts = [tableOn('a', ['Name', 'Size', 'Age'], ['x', 1, '5m']), tableOn('b', ['Name', 'Age'], ['x', '7m'])];
  const presentation = { form: 'table', isQualified: true, query: new URLSearchParams('includeObject=None') };
  const table = presentTable(
    presentation,
    parts.flatMap(({ rows }) => rows),
    {},
    parts[0].columns,
  );
  expect(table.columnDefinitions.map(({ name }) => name)).toEqual(['Name', 'Cluster', 'Size', 'Age']);
  expect(table.rows).toEqual([{ cells: ['a:x', 'a', 1, '5m'] }, { cells: ['b:x', 'b', null, '7m'] }]);
});

test.each([
  undefined,
  { apiVersion: 'v1', kind: 'PodList', items: [null] },
  { apiVersion: 'v1', kind: 'PodList', items: [{ metadata: { name: 'x', namespace: {} } }] },
  { apiVersion: 'v1', kind: 'PodList', metadata: { resourceVersion: '1'.repeat(65) } },
])("a member's %j is refused", (reply) => {
  expect(() => partOf('a', reply)).toThrow('an answer that Kubernetes would not');
});

describe('the body of a write', () => {
  const to = { cluster: 'a', namespace: 'shop', isPod: true, isQualified: true };
  const restored = (sent) => JSON.parse(restoreBody('PUT', 'application/json', Buffer.from(JSON.stringify(sent)), to));
  const pod = (prefix, resourceVersion, annotations) => ({
    metadata: { name: `${prefix}db-0`, resourceVersion, annotations, ownerReferences: [{ name: `${prefix}db` }] },
    spec: { nodeName: `${prefix}n1` },
  });

  test.each([version({ a: '7', b: '9' }), version({ 'a/shop': '7' }), version({ '': '7', a: '-' }), '7'])(
    'loses all that the view added, with the version %s',
    (sent) => expect(restored(pod('a:', sent, { [SOURCE]: 'a', own: 'x' }))).toEqual(pod('', '7', { own: 'x' })),
  );

  test('may be a patch, or the options of a deletion', () => {
    const step = (value) => [{ op: 'test', path: '/metadata/resourceVersion', value }];
    expect(restored(step(version({ a: '7' })))).toEqual(step('7'));
    expect(restored({ metadata: { labels: null } })).toEqual({ metadata: { labels: null } });
    expect(restored({ preconditions: { resourceVersion: version({ a: '7' }) } })).toEqual({
      preconditions: { resourceVersion: '7' },
    });
  });

  test.each([pod('', version({ b: '7' })), pod('', '7', { [SOURCE]: 'b' })])(
    'is refused if it was read elsewhere',
    (sent) => {
      expect(() => restored(sent)).toThrow('was not read from cluster "a"');
    },
  );

  test('keeps, as protobuf, the fields that are not known here', () => {
    const field = (number, ...parts) => {
      const value = Buffer.concat(parts.map((part) => Buffer.from(part)));
      return Buffer.concat([Buffer.from([(number << 3) | 2, value.length]), value]);
    };
    const body = (prefix, sent, ...marks) => {
      const metadata = field(
        1,
        field(1, `${prefix}db-0`),
        field(6, sent),
        ...marks,
        field(13, field(3, `${prefix}db`)),
      );
      return Buffer.concat([
        Buffer.from('k8s\0'),
        field(2, metadata, field(2, field(10, `${prefix}n1`)), [15 << 3, 1]),
      ]);
    };
    const sent = body('a:', version({ a: '7' }), field(12, field(1, SOURCE), field(2, 'a')));
    const type = 'application/vnd.kubernetes.protobuf';
    expect(restoreBody('PUT', type, sent, to)).toEqual(body('', '7'));
    expect(() => restoreBody('PUT', type, sent.subarray(0, 20), to)).toThrow('malformed protobuf');
  });
});

test("discovery has every member's groups, versions and resources once", () => {
  const group = (name, version, ...names) => ({
    metadata: { name },
    versions: [{ version, resources: names.map((resource) => ({ resource, verbs: ['get'] })) }],
  });
  const stale = { metadata: { name: 'metrics' }, versions: [{ version: 'v1', freshness: 'Stale' }] };
  const second = [group('metrics', 'v1', 'pods'), group('apps', 'v1', 'b', 'a'), group('own', 'v2', 'c')];
  expect(united([group('apps', 'v1', 'a'), stale], second)).toEqual([
    group('apps', 'v1', 'a', 'b'),
    second[0],
    second[2],
  ]);
});

describe('bounds', () => {
  test('replies count against their request and the replica, until they fail or are released', async () => {
    const next = replyBudgets(4, 6);
    const [one, other] = [next(), next()];
    await expect(one.read(chunks('abc', 'de'))).rejects.toMatchObject({ code: 'RequestEntityTooLarge' });
    expect(String(await one.read(chunks('ab', 'cd')))).toBe('abcd');
    await expect(other.read(chunks('abc'))).rejects.toMatchObject({ code: 'TooManyRequests' });
    one.release();
    expect(String(await other.read(chunks('abcd')))).toBe('abcd');
  });

  test('watches share the connections of a replica', () => {
    const reserve = watchBudget(5);
    const release = reserve(3);
    expect(() => reserve(3)).toThrow('more than 5 watches');
    release();
    expect(() => reserve(5)).not.toThrow();
  });

  test("a member's 429 is not taken for the replica's own", async () => {
    const busy = { request: async () => ({ statusCode: 429, headers: {}, body: chunks('{}') }) };
    const members = membersAs(busy, {}, undefined, replyBudgets()());
    await expect(members.read({})).rejects.toMatchObject({ code: 'ServiceUnavailable' });
    await expect(members.watch({})).rejects.toMatchObject({ code: 'ServiceUnavailable' });
  });

  test('an event may span chunks, and may not be endless', async () => {
    const read = (...texts) => Readable.from(eventsIn('a', chunks(...texts))).toArray();
    expect(await read('{"a"', ':1}\n{"b":2}\n\n')).toEqual([{ a: 1 }, { b: 2 }]);
    await expect(read(...Array(9).fill('x'.repeat(1 << 20)))).rejects.toThrow('Kubernetes would not');
  });
});
