import {
  builtIn,
  Cluster,
  CLUSTER_FINALIZER,
  clusterOf,
  controllerReference,
  executionNamespace,
  isConditionTrue,
  isTerminating,
  type KubeObject,
  newNamespace,
  withMarks,
  withMetadata,
  withoutFinalizer,
  Work,
  WORK_FINALIZER,
} from '@flotilla/model';
import { Controller, type Index, type Ownership, type Runtime } from '@flotilla/runtime';
import { absent, type Operation, put, remove, unchanged } from '@flotilla/store';

function lifecycleOf(
  name: string,
  cluster: Cluster | undefined,
  namespace: KubeObject | undefined,
  works: Work[],
): Operation[] {
  const abandoned = works.filter(isTerminating).map((work) => put(Work, work, withoutFinalizer(work, WORK_FINALIZER)));
  if (!cluster) return [...abandoned, absent(Cluster, { name })];

  if (!isTerminating(cluster)) {
    if (namespace && isTerminating(namespace)) return [];
    const draft = withMarks(namespace ?? newNamespace(executionNamespace(name)), {
      labels: { 'karmada.io/system': 'true' },
    });
    return [
      put(builtIn.Namespace, namespace, withMetadata(draft, { ownerReferences: [controllerReference(cluster)] })),
    ];
  }
  if (!namespace && works.length === 0) return [put(Cluster, cluster, withoutFinalizer(cluster, CLUSTER_FINALIZER))];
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
