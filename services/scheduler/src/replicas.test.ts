import { manualEnvironment } from '@flotilla/base/testing';
import { ClusterResourceBinding } from '@flotilla/kinds/binding';
import { Cluster } from '@flotilla/kinds/cluster';
import { admit } from '@flotilla/kube/kind';
import { InProcessRpc, Schedule } from '@flotilla/rpc';
import { createLogger, replicasOf } from '@flotilla/runtime';
import { Runtime } from '@flotilla/runtime/process';
import { create, MemoryStore, Objects } from '@flotilla/store';
import { expect, onTestFinished, test } from 'vitest';
import { startScheduler } from './index.ts';

test('a replica that does not lead passes a submission on, and the leader commits it under its lease', async () => {
  const environment = manualEnvironment();
  const [store, rpc] = [new MemoryStore(environment.clock), new InProcessRpc()];
  const objects = new Objects(store, environment);
  const status = { apiEnablements: [{ groupVersion: 'v1', resources: [{ name: 'nodes', kind: 'Node' }] }] };
  await objects.write(
    create(Cluster, admit(Cluster, { metadata: { name: 'a' }, spec: { syncMode: 'Push' }, status }).object),
  );
  for (const address of ['leader', 'follower']) {
    const runtime = new Runtime(store, environment, createLogger('silent'));
    onTestFinished(() => runtime.stop());
    await startScheduler(runtime, rpc.host(address), rpc);
  }

  const binding = {
    metadata: { name: 'n' },
    spec: { resource: { apiVersion: 'v1', kind: 'Node', name: 'n' }, placement: {} },
  };
  const response = await rpc.call('follower', Schedule, { binding }, { signal: new AbortController().signal });
  expect(response).toMatchObject({ targetClusters: [{ name: 'a' }], observedGeneration: 1 });
  expect(await objects.get(ClusterResourceBinding, binding.metadata)).toMatchObject({
    spec: { clusters: [{ name: 'a' }] },
  });
  const leaders = replicasOf('scheduler', await store.leases()).filter(({ leases }) => leases.length > 0);
  expect(leaders).toMatchObject([{ address: 'leader' }]);
});
