import { Cluster, CLUSTER_FINALIZER, executionNamespace, SYSTEM_LABELS } from '@flotilla/kinds/cluster';
import { clusterOf, Work, WORK_FINALIZER } from '@flotilla/kinds/work';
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
import { Controller, type Effect, type Index, type Ownership, type Runtime } from '@flotilla/runtime';
import { absent, put, remove, unchanged } from '@flotilla/store';

function lifecycleOf(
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

/** Gives each cluster a namespace for its Works, and holds a deleted cluster until they have gone. */
export function manageClusterLifecycles(runtime: Runtime, ownership: Ownership, worksByCluster: Index<Work>): void {
  const { cache } = runtime;
  const [clusters, namespaces] = [cache.view(Cluster), cache.view(builtIn.Namespace)];

  const controller = new Controller(runtime, ownership, {
    name: 'cluster-lifecycle',
    keys: () => [...clusters.keys(), ...worksByCluster.values()],
    async reconcile(name, { commit }) {
      await commit(
        lifecycleOf(name, clusters.get(name), namespaces.get(executionNamespace(name)), worksByCluster.get(name)),
      );
      return 'done';
    },
  });

  clusters.onChange(({ key }) => controller.enqueue(key));
  namespaces.onChange(({ key }) =>
    controller.enqueue(clusters.keys().find((name) => executionNamespace(name) === key)),
  );
  cache.view(Work).onChange(({ object, after }) => {
    if (isTerminating(object) || !after) controller.enqueue(clusterOf(object));
  });
}
