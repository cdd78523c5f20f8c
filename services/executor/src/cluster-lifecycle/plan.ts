import { Cluster, CLUSTER_FINALIZER, executionNamespace, SYSTEM_LABELS } from '@flotilla/kinds/cluster';
import { Work, WORK_FINALIZER } from '@flotilla/kinds/work';
import {
  controllerReference,
  isConditionTrue,
  isTerminating,
  type KubeObject,
  normalEvent,
  withMarks,
  withMetadata,
  withoutFinalizer,
} from '@flotilla/kube';
import { builtIn, newNamespace } from '@flotilla/kube/built-in';
import type { Effect } from '@flotilla/runtime';
import { absent, put, remove, unchanged } from '@flotilla/store';

export function planLifecycle(
  name: string,
  cluster: Cluster | undefined,
  namespace: KubeObject | undefined,
  works: Work[],
): Effect[] {
  const abandoned = works.filter(isTerminating).map((work) => put(Work, work, withoutFinalizer(work, WORK_FINALIZER)));
  if (!cluster) return [...abandoned, absent(Cluster, { name })];

  if (!isTerminating(cluster)) {
    if (namespace && isTerminating(namespace)) return [];
    const draft = withMarks(namespace ?? newNamespace(executionNamespace(name)), {
      labels: SYSTEM_LABELS,
    });
    return [
      put(builtIn.Namespace, namespace, withMetadata(draft, { ownerReferences: [controllerReference(cluster)] })),
      normalEvent(cluster, 'CreateExecutionSpaceSucceed', `Its Works go in namespace ${executionNamespace(name)}`),
    ];
  }
  if (!namespace && works.length === 0) {
    return [
      put(Cluster, cluster, withoutFinalizer(cluster, CLUSTER_FINALIZER)),
      normalEvent(
        cluster,
        'RemoveExecutionSpaceSucceed',
        `Namespace ${executionNamespace(name)} and its Works are gone`,
      ),
    ];
  }
  return [
    unchanged(Cluster, cluster),
    ...(namespace ? [remove(builtIn.Namespace, namespace)] : []),
    // A member that does not answer keeps its copies.
    ...(isConditionTrue(cluster, 'Ready') ? [] : abandoned),
  ];
}
