import { ignoring, systemEnvironment } from '@flotilla/base';
import { builtIn, newNamespace } from '@flotilla/kube/built-in';
import { create, MemoryStore, Objects, put, remove } from '@flotilla/store';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { createLogger } from '../log.ts';
import { Runtime } from '../runtime.ts';
import { amountOf, plus } from './amount.ts';
import { capOf, faultsInCap } from './cap.ts';
import { openStorageCaps } from './storage-caps.ts';

const { ConfigMap, Event, Namespace, Secret } = builtIn;
const namespace = 'shop';
const mapOf = (name, length = 1) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { namespace, name },
  data: { key: 'x'.repeat(length) },
});
const annotated = (name, annotations) => ({ metadata: { name, annotations } });

async function start(settings, store = new MemoryStore(systemEnvironment.clock)) {
  const runtime = new Runtime(store, systemEnvironment, createLogger('silent'));
  onTestFinished(() => runtime.stop());
  const [caps, { objects }] = [openStorageCaps(runtime, settings), runtime];
  await objects.write(create(Namespace, newNamespace(namespace))).catch(ignoring('AlreadyExists'));
  await runtime.cache.sync(runtime.tasks.signal);
  const write = (operation, dryRun) =>
    caps.guard({ namespace, dryRun }, (admit) => objects.write(operation, [], { admit, dryRun }));
  return { runtime, store, objects, write };
}

test.each([
  ['shop', {}, { objects: 10 }],
  ['shop', { 'flotilla.dev/max-objects': '0', 'flotilla.dev/max-bytes': '1Mi' }, { objects: 0, bytes: 1 << 20 }],
  ['shop', { 'flotilla.dev/max-objects': 'none' }, undefined],
  ['shop', { 'flotilla.dev/max-objects': 'many' }, { objects: 10 }],
  ['karmada-cluster', {}, undefined],
  ['karmada-es-a', {}, undefined],
])('%s with %j has the cap %j', (name, annotations, cap) => {
  expect(capOf(annotated(name, annotations), { namespaceMaxObjects: 10 })).toEqual(cap);
});

test.each(['many', '-1', '0.5', '', '1e30'])('%j is no cap', (text) => {
  expect(faultsInCap(annotated('shop', { 'flotilla.dev/max-bytes': text }))).toHaveLength(1);
});

test('managedFields count only once they outweigh the object, and Events only if a client has made them', () => {
  const managedBy = (object, manager) => ({
    ...object,
    metadata: { ...object.metadata, managedFields: [{ manager }] },
  });
  const [map, event] = [mapOf('a'), { apiVersion: 'v1', kind: Event.kind, metadata: { namespace, name: 'a' } }];
  expect(amountOf(managedBy(map, 'kubectl'))).toEqual(amountOf(map));
  expect(amountOf(managedBy(map, 'x'.repeat(100_000))).bytes).toBeGreaterThan(90_000);
  const events = [event, managedBy(event, 'kubectl'), { ...event, message: 'x'.repeat(5000) }];
  expect(events.map((one) => amountOf(one).objects)).toEqual([0, 1, 1]);
});

test('scaling, pausing and steering a rollout take no room, and nothing large can pass for them', () => {
  const bytesWith = (spec, annotations) =>
    amountOf({ ...mapOf('a'), ...annotated('web', annotations), spec: { x: 1, ...spec } }).bytes;
  const [usual, long] = [bytesWith({ replicas: 9 }), 'x'.repeat(1000)];
  expect(bytesWith({ replicas: 100, paused: true }, { 'flotilla.dev/rollout-undo': '4/3' })).toBe(usual);
  expect(bytesWith({ replicas: long })).toBeGreaterThan(usual + 1000);
  expect(bytesWith({}, { 'flotilla.dev/rollout-undo': long })).toBeGreaterThan(usual + 1000);
});

test('over the cap, only growth is refused', async () => {
  const { objects, write } = await start({ namespaceMaxBytes: 1000 });
  const large = await objects.write(create(ConfigMap, mapOf('large', 2000)));
  const resized = (stored, length) => put(ConfigMap, stored, { ...stored, data: { key: 'y'.repeat(length) } });
  await expect(write(resized(large, 2001))).rejects.toThrow(
    /^exceeded the storage cap of namespace "shop": it uses 2\d{3} of 1000 bytes, and ConfigMap "large" would add 1$/,
  );
  await expect(write(create(ConfigMap, mapOf('small')), true)).rejects.toMatchObject({ code: 'Forbidden' });
  await expect(write(create(ConfigMap, mapOf('large')))).rejects.toMatchObject({ code: 'AlreadyExists' });
  const smaller = await write(resized(await write(resized(large, 2000)), 1500));
  await write(remove(ConfigMap, smaller));
  await write(create(ConfigMap, mapOf('small')));
});

test('a burst fills the cap exactly, and a dry run takes none of it', async () => {
  const { write } = await start({ namespaceMaxObjects: 7 });
  const burst = (dryRun) =>
    Promise.allSettled(Array.from({ length: 20 }, (_, index) => write(create(ConfigMap, mapOf(`m${index}`)), dryRun)));
  const passed = (outcomes) => outcomes.filter(({ status }) => status === 'fulfilled').length;
  expect([passed(await burst(true)), passed(await burst(false))]).toEqual([20, 7]);
});

test('a process counts what another has stored, and holds no Secret for that', async () => {
  const one = await start({ namespaceMaxObjects: 1 });
  const other = await start({ namespaceMaxObjects: 1 }, one.store);
  await one.write(create(Secret, { ...mapOf('key'), kind: 'Secret', data: { key: btoa('secret') } }));
  await expect(other.write(create(ConfigMap, mapOf('a')))).rejects.toThrow('it uses 1 of 1 objects');
  const [held] = other.runtime.cache.partialView(Secret, { keys: () => false }).values();
  expect(Object.keys(held)).toEqual(['apiVersion', 'kind', 'metadata']);
});

test('racing creates, updates and deletes never pass the cap', async () => {
  const step = fc.record({ name: fc.constantFrom(...'abcdef'), length: fc.nat(900), turns: fc.nat(30) });
  const property = fc.asyncProperty(fc.array(fc.array(step, { maxLength: 12 }), { maxLength: 4 }), async (rounds) => {
    const { runtime, store, write } = await start({ namespaceMaxObjects: 4, namespaceMaxBytes: 2000 });
    const reader = new Objects(store, systemEnvironment);
    async function take({ name, length, turns }) {
      const stored = await reader.get(ConfigMap, { namespace, name });
      for (let turn = 0; turn < turns; turn++) await Promise.resolve();
      const operation =
        stored && length < 150
          ? remove(ConfigMap, stored)
          : put(ConfigMap, stored, { ...mapOf(name), ...stored, data: mapOf(name, length).data });
      await write(operation).catch(({ code }) => expect(['Forbidden', 'Conflict', 'AlreadyExists']).toContain(code));
      const use = (await reader.list(ConfigMap)).map(amountOf).reduce(plus, { objects: 0, bytes: 0 });
      expect(use.objects).toBeLessThanOrEqual(4);
      expect(use.bytes).toBeLessThanOrEqual(2000);
    }
    for (const steps of rounds) await Promise.all(steps.map(take));
    await runtime.stop();
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});
