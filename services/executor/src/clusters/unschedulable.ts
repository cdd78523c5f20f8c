// Tells the scheduler, through their Works, of the pods that a member cannot place.
import { jsonEqual, own } from '@flotilla/base/json';
import { type StuckPod, unschedulableOf } from '@flotilla/delivery';
import { clusterOf, manifestsOf, SHARE_ANNOTATION, Work } from '@flotilla/kinds/work';
import { keyOf } from '@flotilla/kube';
import type { ReconcileContext, View } from '@flotilla/runtime';
import { put } from '@flotilla/store';

export function unschedulableRecorder(works: View<Work>) {
  const placeOf = (cluster: string, namespace = '') => `${cluster}/${namespace}`;
  const workloads = works.indexBySpec((work) =>
    own(work.metadata.annotations, SHARE_ANNOTATION)
      ? [placeOf(clusterOf(work), manifestsOf(work)[0]?.metadata.namespace)]
      : [],
  );
  const reported = works.index((work) => (work.status?.unschedulable ? [clusterOf(work)] : []));

  return async (cluster: string, pods: readonly StuckPod[], commit: ReconcileContext['commit']): Promise<void> => {
    const places = [...new Set(pods.map(({ namespace }) => placeOf(cluster, namespace)))];
    for (const { metadata } of new Set([
      ...reported.get(cluster),
      ...places.flatMap((place) => workloads.get(place)),
    ])) {
      const work = works.get(keyOf(metadata));
      const unschedulable = work && unschedulableOf(work, pods);
      if (!work || jsonEqual(unschedulable, work.status?.unschedulable)) continue;
      await commit([put(Work, work, { ...work, status: { ...work.status, unschedulable } })]);
    }
  };
}
