// A policy is deleted while another takes over. These tests hold a commit back, so that it arrives in the worst order.
import { systemEnvironment } from '@flotilla/base';
import { bindingKindOf } from '@flotilla/kinds/binding';
import { ClusterPropagationPolicy, policyIdOf, PropagationPolicy } from '@flotilla/kinds/propagation-policy';
import { builtIn } from '@flotilla/kube/built-in';
import { admit } from '@flotilla/kube/kind';
import { InProcessRpc } from '@flotilla/rpc';
import { createLogger } from '@flotilla/runtime';
import { Runtime } from '@flotilla/runtime/process';
import { create, Objects, RedisStore, remove } from '@flotilla/store';
import { startTestRedis } from '@flotilla/store/testing';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { startDetector } from './index.ts';

let redis;
let prefixes = 0;
beforeAll(async () => void (redis = await startTestRedis()));
afterAll(() => redis.dispose());

async function openStore(prefix) {
  const store = await RedisStore.open({ url: redis.server.url, prefix });
  onTestFinished(() => store.close());
  return store;
}

/** A detector whose next write to a binding can be held back, and then sent with no lease to stop it. */
async function startReplica(prefix) {
  const store = await openStore(prefix);
  const runtime = new Runtime(store, systemEnvironment, createLogger('silent'));
  onTestFinished(() => runtime.stop());
  await startDetector(runtime, new InProcessRpc().host('detector'), {
    InterpretComponent: async () => undefined,
    InterpretReplica: async () => ({ replicas: 0 }),
  });

  const commit = store.commit.bind(store);
  const holdNextWrite = () =>
    new Promise((onHeld) => {
      store.commit = (steps, fence) => {
        if (!steps.some(({ collection, action }) => collection.includes('resourcebindings') && action === 'put')) {
          return commit(steps, fence);
        }
        store.commit = commit;
        return new Promise((resume) =>
          onHeld({ steps, send: () => commit(steps).then((result) => (resume(result), result)) }),
        );
      };
    });
  return { runtime, holdNextWrite };
}

describe.each([
  ['PropagationPolicy', PropagationPolicy, builtIn.ConfigMap],
  ['ClusterPropagationPolicy', ClusterPropagationPolicy, builtIn.ConfigMap],
  ['ClusterPropagationPolicy of a cluster-scoped template', ClusterPropagationPolicy, builtIn.ClusterRole],
])('a %s', (_, policyKind, templateKind) => {
  const placeFor = ({ namespaced }, name) => ({ name, namespace: namespaced ? 'shop' : undefined });
  const [templateName, bindingName] = ['web', `web-${templateKind.kind.toLowerCase()}`].map((name) =>
    placeFor(templateKind, name),
  );

  async function setUp() {
    const prefix = `handover${++prefixes}`;
    const objects = new Objects(await openStore(prefix), systemEnvironment);
    const add = (kind, fields) => objects.write(create(kind, admit(kind, fields).object));
    const resourceSelectors = [{ apiVersion: templateKind.apiVersion, kind: templateKind.kind, name: 'web' }];
    await add(templateKind, { metadata: templateName });
    const read = () =>
      Promise.all([objects.get(templateKind, templateName), objects.get(bindingKindOf(bindingName), bindingName)]);
    const marks = async () => {
      const { id, name } = policyKind.marks;
      return (await read()).map((object) => [
        object?.metadata.labels?.[id],
        object?.metadata.labels?.[name],
        object?.metadata.annotations?.[name],
      ]);
    };
    const addPolicy = (name) => add(policyKind, { metadata: placeFor(policyKind, name), spec: { resourceSelectors } });
    return { prefix, objects, marks, addPolicy, replica: await startReplica(prefix) };
  }
  const marksOf = (policy) => Array(2).fill([policyIdOf(policy), policy.metadata.name, policy.metadata.name]);

  test("whose clean-up arrives after its successor's claim wipes nothing", async () => {
    const { prefix, objects, marks, addPolicy, replica } = await setUp();
    const old = await addPolicy('old');
    await expect.poll(marks).toEqual(marksOf(old));

    const holding = replica.holdNextWrite();
    await objects.write(remove(policyKind, old));
    const cleanUp = await holding;
    expect(cleanUp.steps.map(({ action, value }) => [action, JSON.stringify(value).includes(policyIdOf(old))])).toEqual(
      [
        ['put', false],
        ['put', false],
      ],
    );

    // The first replica gives its leases up with the clean-up still on its way, and a second one makes the new claim.
    const stopping = replica.runtime.stop();
    const next = await addPolicy('next');
    await startReplica(prefix);
    await expect.poll(marks).toEqual(marksOf(next));

    expect(await cleanUp.send()).toMatchObject({ outcome: 'conflict' });
    await stopping;
    await expect.poll(() => objects.get(policyKind, old.metadata)).toBeUndefined();
    expect(await marks()).toEqual(marksOf(next));
  });

  test('whose claim arrives after its own deletion claims nothing', async () => {
    const { objects, marks, addPolicy, replica } = await setUp();
    const holding = replica.holdNextWrite();
    const old = await addPolicy('old');
    const lateClaim = await holding;
    await objects.write(remove(policyKind, old));
    const next = await addPolicy('next');

    expect(await lateClaim.send()).toMatchObject({ outcome: 'conflict' });
    await expect.poll(marks).toEqual(marksOf(next));
  });
});
