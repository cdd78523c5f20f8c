// What a survey of its member adds to a Work's status, for the scheduler.
import { compareText, unlessEmpty } from '@flotilla/base/json';
import { manifestsOf, reportIn, shareIn, type Work } from '@flotilla/kinds/work';
import { ownsPodWith } from '@flotilla/rules/pods';
import { countsOf } from '@flotilla/rules/status';
import type { StuckPod } from '../cluster/capacity.ts';

/** How many of the Work's replicas the member says that it has made. A kind that does not count them says all at once. */
export function reportedReplicas(work: Work): number {
  const share = shareIn(work);
  if (!share) return 0;
  const { status, health } = reportIn(work) ?? {};
  return Math.min(share, countsOf(work).current ?? (unlessEmpty(status) && health === 'Healthy' ? share : 0));
}

/** The scheduler counts a replica as in flight until it is recorded that its cluster's summary includes it. */
export const hasUnaccountedReplicas = (work: Work): boolean =>
  reportedReplicas(work) !== (work.status?.accountedReplicas ?? 0);

/** Those of the pods that are this Work's, counted by the time since which they have found no node. */
export function unschedulableOf(work: Work, pods: readonly StuckPod[]) {
  const counts = new Map<string, number>();
  for (const { namespace, labels, since } of pods) {
    const isOurs = manifestsOf(work).some((one) => namespace === one.metadata.namespace && ownsPodWith(one, labels));
    if (isOurs) counts.set(since, (counts.get(since) ?? 0) + 1);
  }
  return unlessEmpty(
    [...counts].map(([since, replicas]) => ({ since, replicas })).sort((a, b) => compareText(a.since, b.since)),
  );
}
