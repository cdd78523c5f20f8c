import { Scope, systemEnvironment } from '@flotilla/base';
import { builtIn } from '@flotilla/kube/built-in';
import { Informer } from '@flotilla/kube-client';
import { expect, onTestFinished, test } from 'vitest';
import { listCached } from '../answers.ts';
import { Caches } from './caches.ts';
import { trimmed } from './trim.ts';

const pod = (namespace, name, labels, spec) => ({ metadata: { namespace, name, labels }, spec });
const page = (items, more) => ({ kind: 'PodList', metadata: { resourceVersion: '1', continue: more }, items });

/** The pods of cluster `a`. `list` answers each request, and a watch says nothing until `breakWatch`. */
async function cacheOf(list, limits) {
  let watch = new Scope();
  const client = {
    request: async () => list(),
    async *stream(_url, _silence, signal) {
      watch = new Scope(signal);
      yield { type: 'BOOKMARK', object: { metadata: { resourceVersion: '1' } } };
      await new Promise((_, reject) => watch.signal.addEventListener('abort', () => reject(new Error('broken'))));
    },
  };
  const caches = new Caches(systemEnvironment.clock, (_cluster, spec, signal) => {
    const request = (...all) => (signal.throwIfAborted(), client.request(...all));
    const informer = new Informer({ ...client, request }, systemEnvironment.clock, spec);
    void informer.run(signal);
    return informer;
  });
  const target = { cluster: 'a', kind: builtIn.Pod, watchedNamespaces: [''] };
  const registry = { metadata: { name: 'all', uid: '1' }, spec: { limits } };
  const [cache] = caches.set('a', [{ target, askedBy: [{ registry }] }]);
  onTestFinished(() => cache.close());
  await cache.start();
  const ask = (query) =>
    listCached(caches, { apiVersion: 'v1', kind: 'Pod', scopes: [{ cluster: 'a' }], limit: 9, ...query });
  const names = (query) => ask(query).items.map(({ position }) => `${position.namespace}/${position.name}`);
  return { cache, ask, names, used: () => caches.budgets[0].used, breakWatch: () => watch.end() };
}

test('pages go by namespace and name, and selectors apply', async () => {
  const { ask, names } = await cacheOf(() =>
    page([
      pod('a-b', 'z', { app: 'web' }, { hostNetwork: true }),
      pod('a', 'y', { app: 'web' }, { nodeName: 'one' }),
      pod('a', 'x', undefined, { priority: 2n ** 62n }),
    ]),
  );
  expect(names()).toEqual(['a/x', 'a/y', 'a-b/z']);
  expect(String(ask().items[0].object)).toContain('"priority":4611686018427387904');
  expect([ask({ limit: 2 }).more, ask({ limit: 3 }).more]).toEqual([true, undefined]);
  expect(names({ after: { cluster: 'a', namespace: 'a', name: 'xx' } })).toEqual(['a/y', 'a-b/z']);
  expect(names({ labelSelector: '!app' })).toEqual(['a/x']);
  expect(names({ labelSelector: 'app=web', fieldSelector: 'spec.hostNetwork=false' })).toEqual(['a/y']);
  expect(names({ fieldSelector: 'spec.nodeName!=one,metadata.namespace=a' })).toEqual(['a/x']);
});

test('a list that never ends stops at the limit, and frees what it took', async () => {
  let sent = 0;
  const { cache, used } = await cacheOf(() => page([pod('a', `p${sent++}`)], 'more'), { objects: 50 });
  expect([cache.health.state, sent, used()]).toEqual(['OverLimit', 51, { objects: 0, bytes: 0 }]);
});

test('what only a failed list had is neither shown nor counted', async () => {
  const replies = [page([pod('a', 'old')]), page([pod('a', 'brief')], 'more'), undefined, page([pod('a', 'new')])];
  const { names, used, breakWatch } = await cacheOf(() => replies.shift() ?? Promise.reject(new Error('down')));
  await expect.poll(() => (breakWatch(), replies.length)).toBeLessThan(3);
  await expect.poll(() => names()).toEqual(['a/new']);
  expect(used().objects).toBe(1);
});

test('nor is it counted if the next list is empty', async () => {
  const replies = [page([]), page([pod('a', 'brief')], 'more'), undefined, page([])];
  const { used, breakWatch } = await cacheOf(() => replies.shift() ?? Promise.reject(new Error('down')));
  await expect.poll(() => (breakWatch(), replies.length)).toBeLessThan(3);
  await expect.poll(() => [replies.length, used().objects]).toEqual([0, 0]);
});

test('an object that would not fit in a reply fails its own cluster, however well it compresses', async () => {
  const { cache } = await cacheOf(() => page([pod('a', 'huge', {}, { text: 'x'.repeat(9 << 20) })]));
  expect(cache.health).toEqual({ state: 'Failed', message: 'a/huge is larger than 8 MiB' });
});

test('a label that is not text fails no query', async () => {
  const { names } = await cacheOf(() => page([pod('a', 'odd', { n: { toString: 1 } }), pod('a', 'ok', { n: '2' })]));
  expect(names({ labelSelector: 'n>1' })).toEqual(['a/ok']);
});

test('objects with names that Kubernetes would not give are left out', async () => {
  const { names } = await cacheOf(() =>
    page([pod('a', 7), pod('a/b', 'c'), pod(undefined, 'd'), pod('a', 'n'.repeat(2000)), pod('a', 'ok', 'x')]),
  );
  expect(names({ labelSelector: '!app' })).toEqual(['a/ok']);
});

test("nothing that can hold a Secret's values is kept, and the member's object is not changed", () => {
  const annotations = {
    'kubectl.kubernetes.io/last-applied-configuration': 'hunter2',
    'openshift.io/token-secret.value': 'hunter2',
    'resource.karmada.io/cached-from-cluster': 'another',
    'meta.helm.sh/release-name': 'web',
  };
  const metadata = Object.freeze({ name: 'key', annotations: Object.freeze(annotations), managedFields: [{}] });
  const secret = Object.freeze({ metadata, type: 'Opaque', data: { a: 'hunter2' }, stringData: { b: 'hunter2' } });
  expect(trimmed(builtIn.Secret, 'a', secret)).toEqual({
    apiVersion: 'v1',
    kind: 'Secret',
    type: 'Opaque',
    metadata: {
      name: 'key',
      annotations: { 'meta.helm.sh/release-name': 'web', 'resource.karmada.io/cached-from-cluster': 'a' },
    },
  });
});
