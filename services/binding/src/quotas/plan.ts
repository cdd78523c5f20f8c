// A FederatedResourceQuota's Works and status, in one write.
import { jsonEqual } from '@flotilla/base/json';
import { FederatedResourceQuota } from '@flotilla/kinds/quota';
import type { Work } from '@flotilla/kinds/work';
import { keyOf, type KubeEvent, normalEvent, parseKey, warningEvent } from '@flotilla/kube';
import type { Effect } from '@flotilla/runtime';
import { absent, put } from '@flotilla/store';
import type { Caches } from '../caches.ts';
import { assignmentsOf, removalsFor } from './assignments.ts';
import { statusOf } from './status.ts';

const faultsIn = ({ status }: FederatedResourceQuota) =>
  (status?.unappliedAssignments ?? [])
    .filter(({ reason }) => reason !== 'Pending')
    .map(({ clusterName, message }) => `${clusterName}: ${message}`)
    .join('; ');

/** As Karmada words them, which alerts match on. */
function* eventsOf(
  before: FederatedResourceQuota,
  after: FederatedResourceQuota,
  writesWorks: boolean,
  isEnforced: boolean,
): Iterable<KubeEvent> {
  const subject = `FederatedResourceQuota(${keyOf(after.metadata)})`;
  const [faults, isNew] = [faultsIn(after), !before.status];
  if (isNew || writesWorks || faults !== faultsIn(before)) {
    yield faults
      ? warningEvent(after, 'SyncWorkFailed', `Sync works for ${subject} failed: ${faults}`)
      : normalEvent(after, 'SyncWorkSucceed', `Sync works for ${subject} succeed.`);
  }
  const collected = `Collect status of ${subject} succeed.`;
  if (isNew || !jsonEqual(before.status?.aggregatedStatus, after.status?.aggregatedStatus)) {
    yield normalEvent(after, 'AggregateStatusSucceed', collected);
  }
  // Not for each change of use, which would be an event for every workload.
  if (isEnforced && !jsonEqual(before.status?.overall, after.status?.overall)) {
    yield normalEvent(after, 'CollectOverallStatusSucceed', collected);
  }
}

/** `works` are those that carry the quota's labels. */
export function planQuota(key: string, works: readonly Work[], caches: Caches): Effect[] {
  const { quotaUse, enforceQuotas } = caches;
  const quota = quotaUse.quotas.get(key);
  const removals = removalsFor(quota, works);
  if (!quota) return [...removals, absent(FederatedResourceQuota, parseKey(key))];

  const assignments = assignmentsOf(quota, caches);
  const writes = [...removals, ...assignments.flatMap((one) => ('write' in one && one.write) || [])];
  const status = statusOf(
    quota,
    assignments.flatMap((one) => ('inForce' in one ? one.inForce : [])),
    assignments.flatMap((one) => ('unapplied' in one ? one.unapplied : [])),
    enforceQuotas ? quotaUse.usedIn(quota.metadata.namespace) : undefined,
  );
  const draft = { ...quota, status };
  return [
    put(FederatedResourceQuota, quota, draft),
    ...writes,
    ...eventsOf(quota, draft, writes.length > 0, enforceQuotas),
  ];
}
