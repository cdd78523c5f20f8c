import { manualEnvironment } from '@flotilla/base/testing';
import { withMarks, withMetadata } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { beforeEach, expect, test } from 'vitest';
import { MemoryStore } from './memory-store.ts';
import { Objects } from './objects.ts';
import { absent, create, put, remove, unchanged } from './operations.ts';

const { Deployment } = builtIn;
const named = (name, metadata) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { namespace: 'shop', name, ...metadata },
  spec: { template: { spec: { containers: [{ name: 'main', image: 'app:1' }] } } },
});

let objects;
beforeEach(() => {
  const environment = manualEnvironment();
  objects = new Objects(new MemoryStore(environment.clock), environment);
});

test('a new object gets its defaults, and system metadata whatever it claimed', async () => {
  const web = await objects.write(
    create(Deployment, named('web', { uid: 'mine', generation: 7, deletionTimestamp: 'now' })),
  );
  expect(web.metadata).toEqual({
    namespace: 'shop',
    name: 'web',
    uid: 'uid-00001',
    generation: 1,
    creationTimestamp: '2026-01-01T00:00:00Z',
    resourceVersion: String(await objects.store.revision()),
  });
  expect(web.spec.replicas).toBe(1);
  expect(await objects.get(Deployment, web.metadata)).toEqual(web);
});

test('the generation follows the spec alone', async () => {
  let web = await objects.write(create(Deployment, named('web')));
  web = await objects.write(
    put(Deployment, web, { ...withMarks(web, { labels: { a: 'b' } }), status: { replicas: 1 } }),
  );
  expect(web.metadata.generation).toBe(1);
  web = await objects.write(put(Deployment, web, { ...web, spec: { ...web.spec, replicas: 2 } }));
  expect(web.metadata.generation).toBe(2);
});

test('a write that changes nothing once defaults are applied is no write', async () => {
  const web = await objects.write(create(Deployment, named('web')));
  expect(await objects.commit([put(Deployment, web, named('web', { labels: {} }))])).toBeUndefined();
  expect(String(await objects.store.revision())).toBe(web.metadata.resourceVersion);
});

test('an object stays until its last finalizer goes', async () => {
  const web = await objects.write(create(Deployment, named('web', { finalizers: ['example.com/hold'] })));
  const leaving = await objects.write(remove(Deployment, web));
  expect(await objects.get(Deployment, web.metadata)).toMatchObject({
    metadata: { deletionTimestamp: '2026-01-01T00:00:00Z' },
  });
  await expect(
    objects.write(put(Deployment, leaving, withMetadata(leaving, { finalizers: ['example.com/new'] }))),
  ).rejects.toThrow('none can be added');
  await objects.write(put(Deployment, leaving, withMetadata(leaving, { finalizers: [] })));
  expect(await objects.get(Deployment, web.metadata)).toBeUndefined();
});

test('a transaction fails whole on a condition that no longer holds', async () => {
  const stale = await objects.write(create(Deployment, named('web')));
  await objects.write(put(Deployment, stale, withMarks(stale, { labels: { a: 'b' } })));
  for (const condition of [
    unchanged(Deployment, stale),
    absent(Deployment, stale.metadata),
    put(Deployment, stale, stale),
  ]) {
    await expect(objects.commit([create(Deployment, named('other')), condition])).rejects.toMatchObject({
      code: 'Conflict',
    });
  }
  await expect(objects.write(create(Deployment, named('web')))).rejects.toMatchObject({ code: 'AlreadyExists' });
  expect(await objects.get(Deployment, named('other').metadata)).toBeUndefined();
});
