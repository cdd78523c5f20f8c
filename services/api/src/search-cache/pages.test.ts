import { Scope } from '@flotilla/base';
import { builtIn } from '@flotilla/kube/built-in';
import { expect, test } from 'vitest';
import { readPages } from './pages.ts';

/** It has so many pods on each cluster, and its pages end after `most`. */
const replica =
  (counts, most = Infinity, state = 'Synced') =>
  ({ scopes, after, limit }) => {
    const clusters = scopes.map(({ cluster }) => cluster).filter((cluster) => cluster in counts);
    const rest = clusters
      .flatMap((cluster) =>
        Array.from({ length: counts[cluster] }, (_, index) => ({ cluster, namespace: '', name: `${index}` })),
      )
      .filter(({ cluster, name }) => !after || cluster + name > after.cluster + after.name);
    const items = rest
      .slice(0, Math.min(limit, most))
      .map((one) => ({ position: one, object: one.cluster + one.name }));
    return { items, more: rest.length > items.length, caches: clusters.map((cluster) => ({ cluster, state })) };
  };

async function read(replicas, query, isStillAllowed = () => true) {
  const ask = async (_method, request) => replicas.map((one) => one(request));
  const scopes = ['a', 'b', 'c'].map((cluster) => ({ cluster }));
  const { first, all } = await readPages(
    ask,
    { kind: builtIn.Pod, limit: Infinity, ...query },
    scopes,
    async (clusters) => scopes.filter(({ cluster }) => clusters.has(cluster) && isStillAllowed(cluster)),
    new Scope().signal,
  );
  const pages = [];
  for await (const page of all) pages.push(page);
  const gaps = first.gaps.map(({ cluster, reason }) => `${cluster} ${reason}`);
  return { gaps, objects: pages.flatMap(({ objects }) => objects).join(' '), next: pages.at(-1).next };
}

test.each([1, 2, 3, 9])('with pages of up to %i, each object comes once and in order', async (most) => {
  // Cluster b is on its way from one to the other.
  const replicas = [replica({ a: 2, b: 3 }, most), replica({ b: 3, c: 2 }, 2)];
  expect(await read(replicas)).toEqual({ gaps: [], objects: 'a0 a1 b0 b1 b2 c0 c1' });
  const { objects, next } = await read(replicas, { limit: 4 });
  expect(objects).toBe('a0 a1 b0 b1');
  expect(await read(replicas, { limit: 4, after: next })).toEqual({ gaps: [], objects: 'b2 c0 c1' });
});

test('each cluster that is missing has its reason', async () => {
  const [a, over] = [replica({ a: 1 }), replica({ b: 0 }, 9, 'OverLimit')];
  expect(await read([a, over])).toEqual({ objects: 'a0', gaps: ['b over_limit', 'c not_synced'] });
  expect((await read([a, () => undefined])).gaps).toEqual(['b search_down', 'c search_down']);
  expect((await read([])).gaps).toEqual(['a search_down', 'b search_down', 'c search_down']);
});

test('an answer fails if it loses a cluster after its warnings have gone out', async () => {
  const failing = (request) => (request.after ? undefined : replica({ b: 1, c: 1 })(request));
  await expect(read([replica({ a: 2 }, 1), failing])).rejects.toThrow('cluster "b" left the cache');
});

test('a long answer ends once the caller has lost the right to what is yet to come', async () => {
  const replicas = [replica({ a: 1, b: 2, c: 1 }, 2)];
  await expect(read(replicas, {}, (cluster) => cluster !== 'c')).rejects.toThrow('what the caller may read');
  expect((await read(replicas, {}, (cluster) => cluster !== 'a')).objects).toBe('a0 b0 b1 c0');
});
