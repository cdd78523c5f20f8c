// Tells the scheduler, through their Works, of the pods that a member cannot place.
import { compareText, jsonEqual, own, unlessEmpty } from '@flotilla/base/json';
import type { StuckPod } from '@flotilla/delivery';
import { clusterOf, manifestsOf, SHARE_ANNOTATION, Work } from '@flotilla/kinds/work';
import { keyOf } from '@flotilla/kube';
import { ownsPodWith } from '@flotilla/rules/pods';
import type { ReconcileContext, View } from '@flotilla/runtime';
import { put } from '@flotilla/store';

function reportFor(work: Work, pods: readonly StuckPod[]) {
  const counts = new Map<string, number>();
  for (const { namespace, labels, since } of pods) {
    const isOurs = manifestsOf(work).some((one) => namespace === one.metadata.namespace && ownsPodWith(one, labels));
    if (isOurs) counts.set(since, (counts.get(since) ?? 0) + 1);
  }
  return unlessEmpty(
    [...counts].map(([since, replicas]) => ({ since, replicas })).sort((a, b) => compareText(a.since, b.since)),
  );
}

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
      const unschedulable = work && reportFor(work, pods);
      if (!work || jsonEqual(unschedulable, work.status?.unschedulable)) continue;
      await commit([put(Work, work, { ...work, status: { ...work.status, unschedulable } })]);
    }
  };
}
