import {
  digestOf,
  generationOf,
  identify,
  type JsonObject,
  type Kind,
  type KubeObject,
  numberAt,
  objectAt,
} from '@flotilla/model';
import { Controller, Inventory, Ownership, type Runtime } from '@flotilla/runtime';
import { put } from '@flotilla/store';

/** What the object's controller would report once every pod was ready. */
function rolledOut(object: KubeObject): JsonObject | undefined {
  const replicas = numberAt(object, 'spec', 'replicas');
  if (replicas === undefined) return undefined;
  const counts = {
    observedGeneration: generationOf(object),
    replicas,
    updatedReplicas: replicas,
    readyReplicas: replicas,
    availableReplicas: replicas,
  };
  if (object.kind === 'Deployment') {
    const reasons = { Available: 'MinimumReplicasAvailable', Progressing: 'NewReplicaSetAvailable' };
    return {
      ...counts,
      conditions: Object.entries(reasons).map(([type, reason]) => ({ type, status: 'True', reason })),
    };
  }
  if (object.kind !== 'CloneSet') return counts;
  const revision = `${object.metadata.name}-${digestOf(objectAt(object, 'spec', 'template') ?? {}).slice(0, 10)}`;
  const labels = Object.entries(objectAt(object, 'spec', 'selector', 'matchLabels') ?? {});
  return {
    ...counts,
    updatedReadyReplicas: replicas,
    expectedUpdatedReplicas: replicas,
    currentRevision: revision,
    updateRevision: revision,
    labelSelector: labels.map((pair) => pair.join('=')).join(','),
  };
}

/** Stands in for controllers and kubelets: whatever has `spec.replicas` is ready at once. No pods are made. */
export async function simulateRollouts(runtime: Runtime, kinds: readonly Kind[]): Promise<void> {
  const workloads = new Inventory(runtime.cache, kinds, ({ hasStatus }) => hasStatus);
  const controller = new Controller(runtime, await Ownership.start(runtime, 'rollouts', 1), {
    name: 'rollouts',
    keys: () => workloads.all.values().map(identify),
    async reconcile(identity, { commit }) {
      const found = workloads.find(identity);
      const status = found && rolledOut(found.object);
      if (status) await commit([put(found.kind, found.object, { ...found.object, status })]);
      return 'done';
    },
  });
  workloads.all.onChange(controller.on(identify));
}
