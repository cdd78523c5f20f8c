import { once } from 'node:events';
import { createServer } from 'node:http';
import { systemEnvironment } from '@flotilla/base';
import { expect, onTestFinished, test } from 'vitest';
import { connectTo, pathOf } from './client.ts';
import { discover } from './discovery.ts';
import { Informer } from './informer.ts';

/** A server under a path prefix. `answer` gives a body, `[code, body, headers]`, or nothing to keep the request waiting. */
async function serve(answer, clock = systemEnvironment.clock) {
  const server = createServer((request, response) => {
    const url = new URL(request.url, 'http://localhost');
    const reply = answer(url.pathname.replace('/base', ''), url.searchParams);
    if (reply === undefined) return;
    const [code, body, headers] = Array.isArray(reply) ? reply : [200, reply];
    response
      .writeHead(code, { 'content-type': 'application/json', ...headers })
      .end(typeof body === 'string' ? body : JSON.stringify(body));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const client = connectTo({ server: `http://127.0.0.1:${server.address().port}/base/`, token: 't' }, clock);
  const abort = new AbortController();
  onTestFinished(async () => {
    abort.abort();
    await client.close();
    server.close();
  });
  return { client, signal: abort.signal };
}

function mirrorOf({ client, signal }) {
  const informer = new Informer(client, systemEnvironment.clock, {
    path: '/maps',
    reduce: ({ kind, data }) => `${kind} ${data}`,
  });
  void informer.run(signal);
  return async () => Object.fromEntries(await informer.read(signal));
}

const item = (name, data, resourceVersion) => ({ metadata: { name, resourceVersion }, data });
const list = (metadata, ...items) => ({ apiVersion: 'v1', kind: 'MapList', metadata, items });
const event = (type, object) => `${JSON.stringify({ type, object: { kind: 'Map', ...object } })}\n`;

test('names cannot escape their place in a path', () => {
  expect(pathOf({ apiVersion: 'v1', plural: 'maps' }, { namespace: 'a/b', name: 'c?d' })).toBe(
    '/api/v1/namespaces/a%2Fb/maps/c%3Fd',
  );
});

test('a informer lists in pages, and resumes its watch from the last event', async () => {
  const watches = {
    5: event('MODIFIED', item('a', 'x\u2028y', '6')) + event('BOOKMARK', item('', '', '7')),
    7: event('DELETED', item('b', '', '8')),
  };
  const read = mirrorOf(
    await serve((_, query) => {
      if (query.has('watch')) return watches[query.get('resourceVersion')];
      return query.get('continue')
        ? list({ resourceVersion: '5' }, item('b', 1), item('c', 1))
        : list({ continue: 'next' }, item('a', 1));
    }),
  );
  await expect.poll(read).toEqual({ a: 'Map x\u2028y', c: 'Map 1' });
});

test.each([
  ['an ERROR event', event('ERROR', { code: 410 })],
  ['a watch that breaks', '{"type":\n'],
])('a informer lists again after %s', async (_, ending) => {
  const lists = [list({ resourceVersion: '1' }, item('old', 1)), list({ resourceVersion: '9' }, item('new', 1))];
  const read = mirrorOf(
    await serve((_, query) => (query.has('watch') ? { 1: ending }[query.get('resourceVersion')] : lists.shift())),
  );
  await expect.poll(read).toEqual({ new: 'Map 1' });
});

test("a informer that may not list gives the server's reason, and is never taken for empty", async () => {
  const read = mirrorOf(await serve(() => [403, { message: 'maps is forbidden' }]));
  await expect(read()).rejects.toMatchObject({ code: 'Forbidden', message: 'maps is forbidden' });
});

test('discovery of an older server asks each group, and marks the one that fails', async () => {
  const replies = {
    '/api': { versions: ['v1'] },
    '/apis': { groups: [{ versions: [{ groupVersion: 'metrics.k8s.io/v1' }] }] },
    '/api/v1': {
      resources: [
        { name: 'pods', kind: 'Pod' },
        { name: 'pods/log', kind: 'Pod' },
      ],
    },
  };
  const { client, signal } = await serve((path) => replies[path] ?? [503, {}]);
  expect(await discover(client, signal)).toEqual([
    { groupVersion: 'metrics.k8s.io/v1' },
    { groupVersion: 'v1', resources: [{ name: 'pods', kind: 'Pod' }] },
  ]);
});

test("a busy server's Retry-After is waited out, also before giving up", async () => {
  const log = [];
  const clock = {
    after(milliseconds, callback) {
      log.push(milliseconds);
      const timer = setImmediate(callback);
      return () => clearImmediate(timer);
    },
  };
  const busy = (seconds) => [429, { message: 'too many requests' }, { 'retry-after': seconds }];
  const replies = [busy('2'), { ok: true }, busy('1'), busy('7'), busy('3'), busy('9')];
  const { client, signal } = await serve(() => (log.push('request'), replies.shift()), clock);

  expect(await client.request('POST', '/maps', { signal })).toEqual({ ok: true });
  expect(log.splice(0)).toEqual(['request', 2000, 'request']);
  await expect(client.request('POST', '/maps', { signal })).rejects.toThrow('too many requests');
  expect(log.splice(0)).toEqual(['request', 1000, 'request', 7000, 'request', 3000]);
  await expect(client.request('GET', '/readyz', { signal, retryWhenThrottled: false })).rejects.toThrow(
    'too many requests',
  );
  expect(log).toEqual(['request']);
});
