// Members know nothing of leases. A create from a replica that was paused, or one that went unanswered, can arrive after
// its Work has gone. An absent Work is no ground for deleting, so such a Work leaves a record that is.
import { own } from '@flotilla/base/json';
import { Withdrawal } from '@flotilla/kinds/withdrawal';
import { manifestsOf, Mark, Work } from '@flotilla/kinds/work';
import { referenceTo, uidOf, withMarks } from '@flotilla/kube';
import { typeOf } from '@flotilla/kube/kind';

/** How late a create may be. */
const LIFETIME_MS = 60 * 60_000;
/** A Work's age comes from another machine's clock. */
const CLOCK_SKEW_MS = 5000;

export const createdAt = ({ metadata }: Work): number => Date.parse(metadata.creationTimestamp ?? '');

export const expiryOf = (withdrawal: Work): number => createdAt(withdrawal) + LIFETIME_MS;

/** `doubtAt` is the last time that a write may have been sent whose end this replica has not seen. */
export function withdrawalOf(work: Work, doubtAt: number, now: number): Work | undefined {
  const id = own(work.metadata.labels, Mark.workId);
  if (!id || createdAt(work) > doubtAt + CLOCK_SKEW_MS || now > doubtAt + LIFETIME_MS) return undefined;
  const manifests = manifestsOf(work).map((manifest) => {
    const { name, namespace } = referenceTo(manifest);
    return withMarks({ ...typeOf(manifest), metadata: { name, namespace } }, { labels: { [Mark.workId]: id } });
  });
  const { namespace, name } = work.metadata;
  return {
    ...typeOf(Withdrawal),
    metadata: { namespace, name: uidOf(work), annotations: { [Mark.workName]: name } },
    spec: { workload: { manifests }, preserveResourcesOnDeletion: work.spec.preserveResourcesOnDeletion },
  };
}

/** As much of the Work as its record has. */
export function withdrawnWork({ metadata: { namespace, annotations }, spec }: Work): Work {
  return { ...typeOf(Work), metadata: { namespace, name: own(annotations, Mark.workName) ?? '' }, spec };
}
