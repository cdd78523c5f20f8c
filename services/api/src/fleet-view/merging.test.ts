// Lists and watches over members that are only scripts, with a clock that the test advances.
import { PassThrough, Writable } from 'node:stream';
import { setImmediate as settled } from 'node:timers/promises';
import { FlotillaError, MAX_HEADER_BYTES, Scope } from '@flotilla/base';
import { ManualClock } from '@flotilla/base/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { list } from './list.ts';
import { holderOf } from './named.ts';
import { formatPosition, parsePosition } from './position.ts';
import { streamWatch } from './stream.ts';

const pod = (name, resourceVersion = '1') => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { namespace: 'n', name, resourceVersion },
});
const placeOf = ({ metadata }) => `${metadata.annotations['resource.karmada.io/cached-from-cluster']} ${metadata.name}`;
const positionOf = ({ metadata }) => Object.fromEntries(parsePosition(metadata.resourceVersion));
const from = (versions) => `resourceVersion=${formatPosition(new Map(Object.entries(versions)))}`;
const failing = (code) => () => Promise.reject(new FlotillaError(code, code));

/** Each member has this many pods. One whose `fault` is set answers with that. */
function fleetOf(sizes) {
  const [clock, scope] = [new ManualClock(), new Scope()];
  onTestFinished(scope.end);
  const members = {};
  for (const [name, size] of Object.entries(sizes)) {
    const names = Array.from({ length: size }, (_, index) => `p${String(index).padStart(4, '0')}`);
    members[name] = { isReady: true, versions: [undefined, names.map((one) => pod(one))], streams: [], sent: 0 };
  }
  async function read({ cluster, path }) {
    const [member, { pathname, searchParams: query }] = [members[cluster], new URL(path, 'http://member')];
    if (member.fault) return member.fault();
    const [version, start] = (
      query.get('continue') ?? `${query.get('resourceVersion') ?? member.versions.length - 1}.0`
    )
      .split('.')
      .map(Number);
    const [all, name] = [member.versions[version], pathname.split('/')[6]];
    if (name) return all.find(({ metadata }) => metadata.name === name) ?? failing('NotFound')();
    const end = start + Number(query.get('limit') ?? Infinity);
    const metadata = { resourceVersion: String(version), continue: end < all.length ? `${version}.${end}` : '' };
    member.sent += all.slice(start, end).length;
    return { apiVersion: 'v1', kind: 'PodList', metadata, items: all.slice(start, end) };
  }
  async function watch({ cluster, path }) {
    if (members[cluster].fault) return members[cluster].fault();
    const stream = Object.assign(new PassThrough({ objectMode: true }), { path });
    members[cluster].streams.push(stream);
    return stream;
  }
  const requestFor = (query, more) => ({
    ...{
      apiVersion: 'v1',
      plural: 'pods',
      name: '',
      form: 'whole',
      command: '',
      hasCluster: (name) => name in members,
      gaps: [],
      clock,
      signal: scope.signal,
    },
    query: new URLSearchParams(query),
    members: { read, watch, release: () => undefined },
    sources: () =>
      Object.entries(members).map(([key, { isReady }]) => ({ key, cluster: key, namespace: 'n', isReady })),
    ...more,
  });
  async function pass(seconds) {
    for (let passed = 0; passed < seconds; passed++) await settled().then(() => clock.advance(1000));
    await settled();
  }
  async function watching(query, { isReading = true } = {}) {
    const events = [];
    const write = (line, _encoding, done) => events.push(JSON.parse(line)) && isReading && done();
    const response = Object.assign(new Writable({ write }), {
      writeHead: () => response,
      flushHeaders: () => undefined,
    });
    const ended = streamWatch(requestFor(query), () => response);
    await Promise.race([ended, pass(0)]);
    const summary = () =>
      events.map(({ type, object }) =>
        `${type} ${object.code ?? (object.metadata.name ? placeOf(object) : '')}`.trim(),
      );
    return { events, summary, response };
  }
  async function emit(cluster, type, object) {
    members[cluster].streams.at(-1).write({ type, object });
    await settled();
  }
  return { members, requestFor, pass, watching, emit };
}

describe('a list', () => {
  test.each([1, 2, 3, 7, 20, 21, 500])(
    'in pages of %i has each object once, as it was at the first page',
    async (limit) => {
      const { members, requestFor } = fleetOf({ a: 0, b: 7, c: 1, d: 0, e: 2, f: 1, g: 1, h: 1, i: 1, j: 0, k: 6 });
      const whole = await list(requestFor(''));
      const pages = [await list(requestFor(`limit=${limit}`))];
      for (const member of Object.values(members)) member.versions.push([pod('later')]);
      for (let token; (token = pages.at(-1).metadata.continue);) {
        pages.push(await list(requestFor(`limit=${limit}&continue=${token}`)));
      }
      expect(whole.items).toHaveLength(20);
      expect(pages.flatMap(({ items }) => items.map(placeOf))).toEqual(whole.items.map(placeOf).sort());
      expect(pages.slice(0, -1).filter(({ items }) => items.length !== limit)).toEqual([]);
      for (const { metadata } of pages) expect(metadata.resourceVersion).toBe(whole.metadata.resourceVersion);
    },
  );

  test('reads little more than its page from a large fleet', async () => {
    const { members, requestFor } = fleetOf(
      Object.fromEntries(Array.from({ length: 100 }, (_, index) => [`c${index}`, 600])),
    );
    expect((await list(requestFor('limit=500&resourceVersion=0'))).items).toHaveLength(500);
    expect(Object.values(members).reduce((sum, { sent }) => sum + sent, 0)).toBe(1500);
  });

  test('leaves out, and names, the members that are not ready, hang, refuse or lie', async () => {
    const { members, requestFor, pass } = fleetOf({ a: 1, b: 1, c: 1, d: 1, e: 1, f: 1 });
    members.b.isReady = false;
    members.c.fault = () => new Promise(() => undefined);
    members.d.fault = failing('Forbidden');
    members.e.fault = () => 'nonsense';
    const request = requestFor('');
    const [answer] = await Promise.all([list(request), pass(5)]);
    expect([answer.items.map(placeOf), positionOf(answer)]).toEqual([['a p0000', 'f p0000'], { a: '1', f: '1' }]);
    expect(request.gaps.map(({ cluster, reason }) => `${cluster} ${reason}`)).toEqual([
      'b not_ready',
      'c timeout',
      'd refused',
      'e error',
    ]);
  });

  test.each([
    ['ServiceUnavailable', 'NotFound', 'ServiceUnavailable'],
    ['ServiceUnavailable', 'Forbidden', 'Forbidden'],
    ['NotFound', 'NotFound', 'NotFound'],
  ])('of members that answer %s and %s fails with %s', async (first, second, code) => {
    const { members, requestFor } = fleetOf({ a: 1, b: 1 });
    [members.a.fault, members.b.fault] = [failing(first), second && failing(second)];
    await expect(list(requestFor(''))).rejects.toMatchObject({ code });
  });

  test('that loses a member between pages goes on for kubectl, and starts again for a program', async () => {
    const { members, requestFor } = fleetOf({ a: 1, b: 1, c: 1 });
    const query = `limit=1&continue=${(await list(requestFor('limit=1'))).metadata.continue}`;
    members.b.fault = failing('ServiceUnavailable');
    await expect(list(requestFor(query))).rejects.toMatchObject({ code: 'Expired' });
    const request = requestFor(query, { command: 'kubectl get' });
    expect((await list(request)).items.map(placeOf)).toEqual(['c p0000']);
    expect(request.gaps).toMatchObject([{ cluster: 'b' }]);
  });

  test('must start again when a member has compacted its version, and not when one always says so', async () => {
    const { members, requestFor } = fleetOf({ a: 1, b: 1 });
    const { metadata } = await list(requestFor('limit=1'));
    members.b.fault = failing('Expired');
    const next = requestFor(`limit=1&continue=${metadata.continue}`, { command: 'kubectl get' });
    await expect(list(next)).rejects.toMatchObject({ code: 'Expired' });
    expect((await list(requestFor(''))).items.map(placeOf)).toEqual(['a p0000']);
  });

  test('gets past a member whose pages never end', async () => {
    const { members, requestFor } = fleetOf({ a: 0, b: 1 });
    members.a.fault = () => ({ apiVersion: 'v1', kind: 'PodList', metadata: { continue: 'again' } });
    const { metadata } = await list(requestFor('limit=5'));
    const next = requestFor(`limit=5&continue=${metadata.continue}`, { command: 'kubectl get' });
    expect([(await list(next)).items.map(placeOf), next.gaps]).toMatchObject([['b p0000'], [{ cluster: 'a' }]]);
  });

  test('covers 1,000 clusters with a token that fits into a request, and says how to narrow more', async () => {
    const named = (length) => Array.from({ length }, (_, index) => [`c${index}`.padEnd(24, 'x'), 1]);
    const { members, requestFor } = fleetOf(Object.fromEntries(named(1000)));
    for (const member of Object.values(members)) {
      const metadata = { resourceVersion: '1234567890' };
      member.fault = () => ({ apiVersion: 'v1', kind: 'PodList', metadata, items: [pod('p')] });
    }
    const { metadata } = await list(requestFor('limit=500'));
    expect(metadata.continue.length).toBeLessThan(MAX_HEADER_BYTES - (10 << 10));
    expect((await list(requestFor(`limit=500&continue=${metadata.continue}`))).items).toHaveLength(500);
    const larger = fleetOf(Object.fromEntries(named(1100)));
    await expect(list(larger.requestFor(''))).rejects.toThrow('has room for 1024: choose some with "flotilla get -C"');
  });

  test("qualifies a name that would be taken for another cluster's", async () => {
    const { members, requestFor } = fleetOf({ a: 0, b: 0 });
    members.a.versions.push([pod('b:admin'), pod('system:node')]);
    expect((await list(requestFor(''))).items.map(placeOf)).toEqual(['a a:b:admin', 'a system:node']);
  });
});

test.each(['ServiceUnavailable', 'Forbidden', 'Unauthorized'])(
  'a member that answers %s stops a write, and not a log',
  async (code) => {
    const { members, requestFor } = fleetOf({ a: 1, b: 0 });
    const holder = (verb, subresource) => holderOf(requestFor('', { name: 'p0000', subresource }), verb);
    expect(await holder('delete')).toMatchObject({ cluster: 'a' });
    members.b.fault = failing(code);
    await expect(holder('delete')).rejects.toThrow('may also be in [b]: name the cluster, as in a:p0000');
    await expect(holder('get', 'exec')).rejects.toMatchObject({ code: 'Conflict' });
    expect(await holder('get', 'log')).toMatchObject({ cluster: 'a' });
  },
);

test('a write to a name that only a silent member could have says so', async () => {
  const { members, requestFor } = fleetOf({ a: 0, b: 0, c: 0 });
  [members.b.fault, members.c.fault] = [failing('ServiceUnavailable'), failing('Forbidden')];
  await expect(holderOf(requestFor('', { name: 'x' }), 'delete')).rejects.toMatchObject({
    code: 'ServiceUnavailable',
    message: '"x" is in no cluster that answered, and may be in [b]',
  });
});

describe('a watch', () => {
  test('carries the running position, and reconnects to a member from where it was', async () => {
    const { members, watching, emit, pass } = fleetOf({ a: 1, b: 1 });
    const { events, summary } = await watching(`${from({ a: '1', b: '1' })}&allowWatchBookmarks=true`);
    await emit('b', 'MODIFIED', pod('x', '5'));
    await emit('a', 'BOOKMARK', pod(undefined, '9'));
    members.a.streams[0].destroy(new Error('reset'));
    await pass(1);
    await emit('a', 'DELETED', pod('y', '10'));
    expect(members.a.streams[1].path).toContain('resourceVersion=9');
    expect(summary()).toEqual(['MODIFIED b x', 'BOOKMARK', 'DELETED a y']);
    expect(events.map(({ object }) => positionOf(object))).toEqual([
      { a: '1', b: '5' },
      { a: '9', b: '5' },
      { a: '10', b: '5' },
    ]);
  });

  test('can be resumed after its first objects, and not among them', async () => {
    const { watching } = fleetOf({ a: 600, b: 1 });
    const { events, summary } = await watching('sendInitialEvents=true');
    expect(summary().slice(599)).toEqual(['ADDED a p0599', 'ADDED b p0000', 'BOOKMARK']);
    expect(events[601].object).toMatchObject({
      kind: 'Pod',
      metadata: { annotations: { 'k8s.io/initial-events-end': 'true' } },
    });
    expect(positionOf(events[0].object)).toEqual({ '': '1', a: '-' });
    const resumed = async (index) =>
      (await watching(`resourceVersion=${events[index].object.metadata.resourceVersion}`)).summary();
    expect([await resumed(599), await resumed(600)]).toEqual([['ERROR 410'], []]);
    expect((await watching('sendInitialEvents=false')).summary()).toEqual([]);
  });

  test('adds the objects of a member that becomes ready, or stops refusing', async () => {
    const { members, watching, pass } = fleetOf({ a: 1, b: 1, c: 1 });
    [members.b.isReady, members.c.fault] = [false, failing('Forbidden')];
    const { summary } = await watching(from({ a: '1' }));
    [members.b.isReady, members.c.fault] = [true, undefined];
    await pass(2);
    expect(summary()).toEqual(['ADDED b p0000']);
    await pass(30);
    expect(summary()).toEqual(['ADDED b p0000', 'ADDED c p0000']);
  });

  test.each([
    ['is unjoined', ({ members }) => delete members.b],
    ['is no longer ready', ({ members }) => (members.b.isReady = false)],
    ['stops answering', ({ members: { b } }) => ((b.fault = failing('ServiceUnavailable')), b.streams[0].end())],
    ['has lost the version', ({ emit }) => emit('b', 'ERROR', { code: 410 })],
    ['sends nonsense', ({ emit }) => emit('b', 'ADDED', { metadata: { resourceVersion: '2' } })],
  ])('ends with 410 when a member %s', async (_, happen) => {
    const fleet = fleetOf({ a: 1, b: 1 });
    const { summary, response } = await fleet.watching(from({ a: '1', b: '1' }));
    await happen(fleet);
    await fleet.pass(4);
    expect([summary(), response.writableEnded]).toEqual([['ERROR 410'], true]);
  });

  test('that is resumed without one of its members gets 410', async () => {
    const { members, watching } = fleetOf({ a: 1, b: 1 });
    expect((await watching(from({ a: '1', gone: '1' }))).summary()).toEqual(['ERROR 410']);
    members.b.fault = failing('Forbidden');
    expect((await watching(from({ a: '1', b: '1' }))).summary()).toEqual(['ERROR 410']);
    members.a.fault = failing('Forbidden');
    await expect(watching(from({ a: '1', b: '1' }))).rejects.toMatchObject({ code: 'Forbidden' });
  });

  test.each(['MethodNotAllowed', 'BadRequest'])(
    'that every member answers with %s fails, and not with 410',
    async (code) => {
      const { members, watching } = fleetOf({ a: 1 });
      members.a.fault = failing(code);
      await expect(watching(from({ a: '1' }))).rejects.toMatchObject({ code });
    },
  );

  test('reads no further than a client that has stopped, and cuts it off', async () => {
    const { members, watching, pass } = fleetOf({ a: 5000 });
    const { response } = await watching('', { isReading: false });
    expect(members.a.sent).toBe(500);
    expect(response.writableLength).toBeLessThan(response.writableHighWaterMark + 1000);
    await pass(31);
    expect([response.destroyed, members.a.sent]).toEqual([true, 500]);
  });
});
