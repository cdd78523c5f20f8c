// Members know nothing of leases. A create from a replica that was paused, or one that went unanswered, can arrive after
// its Work has gone. An absent Work is no ground for deleting, so such a Work leaves a record that is.
import { own } from '@flotilla/base/json';
import { Withdrawal } from '@flotilla/kinds/withdrawal';
import { manifestsOf, Mark, Work } from '@flotilla/kinds/work';
import { referenceTo, uidOf, withMarks } from '@flotilla/kube';
import { typeOf } from '@flotilla/kube/kind';

/** How late a create may be. */
export const MAX_LATENESS_MS = 60 * 60_000;

export const expiryOf = ({ metadata }: Work): number => Date.parse(metadata.creationTimestamp ?? '') + MAX_LATENESS_MS;

/** Nothing for a Work with no id, since its copies could not be told from those of a later Work. */
export function withdrawalOf(work: Work): Work | undefined {
  const id = own(work.metadata.labels, Mark.workId);
  if (!id) return undefined;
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
