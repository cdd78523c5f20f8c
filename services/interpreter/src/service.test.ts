import { manualEnvironment } from '@flotilla/base/testing';
import { builtIn, newNamespace } from '@flotilla/kube/built-in';
import { ScriptPool } from '@flotilla/lua';
import { InProcessRpc, Interpret, remoteInterpreter } from '@flotilla/rpc';
import { createLogger } from '@flotilla/runtime';
import { Runtime } from '@flotilla/runtime/process';
import { create, MemoryStore } from '@flotilla/store';
import { beforeEach, expect, test, vi } from 'vitest';
import { startInterpreter } from './index.ts';

let runtime, rpc;
beforeEach(async () => {
  const environment = manualEnvironment();
  runtime = new Runtime(new MemoryStore(environment.clock), environment, createLogger('silent'));
  rpc = new InProcessRpc();
  await startInterpreter(runtime, rpc.host('interpreter'), new ScriptPool(undefined, environment.clock));
  return () => runtime.stop();
});

test('questions asked together travel together, and one that fails fails alone', async () => {
  const calls = vi.spyOn(rpc, 'call');
  const interpreter = remoteInterpreter(runtime, rpc, 'interpreter');
  const web = (spec) => ({ apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'web' }, spec });
  const [good, bad] = await Promise.allSettled([
    interpreter.ReviseReplica(web({ replicas: 9, long: 2n ** 60n, empty: [] }), 0),
    interpreter.InterpretReplica(web({ replicas: -1 })),
  ]);
  expect(good.value).toEqual(web({ replicas: 0, long: 2n ** 60n, empty: [] }));
  expect(bad.reason.message).toContain('InterpretReplica failed for Deployment: spec.replicas must be');
  expect(calls).toHaveBeenCalledOnce();
});

test('an answer waits for the revision that the caller needs', async () => {
  const leastRevision = (await runtime.objects.store.revision()) + 2;
  const reply = rpc.call('interpreter', Interpret, { leastRevision }, runtime.tasks);
  for (const name of ['a', 'b']) {
    await runtime.cache.sync(runtime.tasks.signal);
    await runtime.objects.write(create(builtIn.Namespace, newNamespace(name)));
  }
  expect((await reply).rulesRevision).toBe(leastRevision);
});
