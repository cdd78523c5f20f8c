import { type Binding, partsOn } from '@flotilla/kinds/binding';
import { clusterOf, type Work } from '@flotilla/kinds/work';
import { isTerminating } from '@flotilla/kube';
import type { Caches } from '../caches.ts';

/** Whether a Work that is no longer wanted has a Job that its member can still be asked to stop, and to account for. */
export function awaitsStop({ spec, status }: Binding, work: Work, { isOpen, isReady }: Caches): boolean {
  const cluster = clusterOf(work);
  const isRunning = partsOn(status?.job, cluster).some(({ outcome }) => !outcome);
  const canAnswer = isOpen(cluster) && isReady(cluster) && !work.spec.suspendDispatching;
  return (
    isRunning && canAnswer && !spec.preserveResourcesOnDeletion && !isTerminating(work) && !work.status?.jobStopped
  );
}
