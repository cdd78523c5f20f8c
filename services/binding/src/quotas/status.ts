import { compareText, mapValues, objectAt, unlessEmpty } from '@flotilla/base/json';
import { type FederatedResourceQuota, formatFor, quantitiesFor } from '@flotilla/kinds/quota';
import { clusterOf, reportIn, type Work } from '@flotilla/kinds/work';
import { type Amounts, isQuantity, parseAmounts, sumAmounts } from '@flotilla/kube/resources';

type Status = NonNullable<FederatedResourceQuota['status']>;

const byCluster = (a: { clusterName: string }, b: { clusterName: string }) => compareText(a.clusterName, b.clusterName);

/** A member may report anything, and one bad figure must not hide the others. */
function reported(work: Work, field: 'hard' | 'used'): Record<string, string> | undefined {
  const figures = Object.entries(mapValues(objectAt(reportIn(work), 'status', field) ?? {}, String));
  return unlessEmpty(Object.fromEntries(figures.filter(([, figure]) => isQuantity(figure))));
}

/** `charged` is what the namespace's bindings come to, if quotas are enforced. */
export function statusOf(
  quota: FederatedResourceQuota,
  works: readonly Work[],
  unapplied: Status['unappliedAssignments'] = [],
  charged?: Amounts,
): Status {
  const reports = works
    .map((work) => ({ clusterName: clusterOf(work), hard: reported(work, 'hard'), used: reported(work, 'used') }))
    .filter(({ hard, used }) => hard ?? used)
    .sort(byCluster);
  const usedOnMembers = [...sumAmounts(reports.map(({ used }) => parseAmounts(used)))];
  return {
    overall: quota.spec.overall,
    overallUsed: unlessEmpty(
      charged
        ? quantitiesFor(quota, charged)
        : Object.fromEntries(usedOnMembers.map(([key, amount]) => [key, formatFor(key, amount)])),
    ),
    aggregatedStatus: unlessEmpty(reports),
    unappliedAssignments: unlessEmpty(unapplied.toSorted(byCluster)),
  };
}
