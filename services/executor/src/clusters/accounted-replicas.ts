// The scheduler counts a replica as in flight until it is recorded here that its cluster's summary includes it.
import { hasUnaccountedReplicas, reportedReplicas } from '@flotilla/delivery';
import { clusterOf, Work } from '@flotilla/kinds/work';
import { keyOf, uidOf } from '@flotilla/kube';
import type { ReconcileContext, View } from '@flotilla/runtime';
import { put } from '@flotilla/store';

const WORKS_PER_COMMIT = 100;

export function openAccountedReplicas(works: View<Work>) {
  const unaccounted = works.index((work) => (hasUnaccountedReplicas(work) ? [clusterOf(work)] : []));

  return {
    /** The Works whose record is not what their member reports, as they are now. */
    pendingOn: (cluster: string): Work[] => unaccounted.get(cluster),

    /** Records what each had reported by then. */
    async record(earlierWorks: readonly Work[], commit: ReconcileContext['commit']): Promise<void> {
      for (let start = 0; start < earlierWorks.length; start += WORKS_PER_COMMIT) {
        const writes = earlierWorks.slice(start, start + WORKS_PER_COMMIT).flatMap((earlierWork) => {
          const work = works.get(keyOf(earlierWork.metadata));
          if (!work || uidOf(work) !== uidOf(earlierWork)) return [];
          return put(Work, work, {
            ...work,
            status: { ...work.status, accountedReplicas: reportedReplicas(earlierWork) || undefined },
          });
        });
        await commit(writes);
      }
    },
  };
}
