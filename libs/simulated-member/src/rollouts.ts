import { digestOf } from '@flotilla/base';
import { type JsonObject, numberAt, objectAt } from '@flotilla/base/json';
import { watch } from '@flotilla/controller';
import { generationOf, identify, type KubeObject } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';
import { type Cache, DynamicView, type StoreController } from '@flotilla/runtime';
import { put } from '@flotilla/store';
import { faultOf } from './running/faults.ts';

/** What the object's controller would report once every pod had had time to start. */
function rolledOut(object: KubeObject): JsonObject | undefined {
  const replicas = numberAt(object, 'spec', 'replicas');
  if (replicas === undefined) return undefined;
  const ready = faultOf(object) ? 0 : replicas;
  const counts = {
    observedGeneration: generationOf(object),
    replicas,
    updatedReplicas: replicas,
    readyReplicas: ready,
    availableReplicas: ready,
  };
  if (object.kind === 'Deployment') {
    return {
      ...counts,
      conditions:
        ready < replicas
          ? [
              { type: 'Available', status: 'False', reason: 'MinimumReplicasUnavailable' },
              { type: 'Progressing', status: 'True', reason: 'ReplicaSetUpdated' },
            ]
          : [
              { type: 'Available', status: 'True', reason: 'MinimumReplicasAvailable' },
              { type: 'Progressing', status: 'True', reason: 'NewReplicaSetAvailable' },
            ],
    };
  }
  if (object.kind !== 'CloneSet') return counts;
  const revision = `${object.metadata.name}-${digestOf(objectAt(object, 'spec', 'template') ?? {}).slice(0, 10)}`;
  const labels = Object.entries(objectAt(object, 'spec', 'selector', 'matchLabels') ?? {});
  return {
    ...counts,
    updatedReadyReplicas: ready,
    expectedUpdatedReplicas: replicas,
    currentRevision: revision,
    updateRevision: revision,
    labelSelector: labels.map((pair) => pair.join('=')).join(','),
  };
}

/** Stands in for controllers and kubelets: whatever has `spec.replicas` is ready at once, unless an image's tag names a fault. */
export function rolloutsController(cache: Cache, kinds: readonly Kind[]): StoreController {
  const workloads = new DynamicView(cache, kinds, ({ hasStatus }) => hasStatus);
  return {
    name: 'rollouts',
    for: watch(workloads.all).to(({ object }) => identify(object)),
    async reconcile(identity, { commit }) {
      const found = workloads.find(identity);
      const status = found && rolledOut(found.object);
      if (status) await commit([put(found.kind, found.object, { ...found.object, status })]);
    },
  };
}
