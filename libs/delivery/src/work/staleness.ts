// What a Work reports while its copy cannot be followed.
import { timestamp } from '@flotilla/base';
import { manifestsOf, type ManifestStatus, type Work } from '@flotilla/kinds/work';
import type { ObjectType } from '@flotilla/kube';
import type { Staleness } from '@flotilla/kube-client';

/** The last status stays, and so does the first record of the staleness: its age must outlast a restart. */
export const asStale = (
  { identifier, delivered, status, stale }: ManifestStatus,
  { since, cause }: Staleness,
): ManifestStatus => ({
  identifier,
  delivered,
  status,
  health: 'Unknown',
  stale: stale ?? { since: timestamp(since), message: cause },
});

/** Its status with no verdict that rests on a stale cache. Nothing if it has no such verdict. */
export function withoutStaleVerdicts(
  work: Work,
  stalenessOf: (type: ObjectType) => Staleness | undefined,
): Work['status'] {
  const before = work.status?.manifestStatuses ?? [];
  const manifestStatuses = before.map((report) => {
    const manifest = manifestsOf(work)[report.identifier.ordinal];
    const staleness = manifest && report.health !== 'Unknown' ? stalenessOf(manifest) : undefined;
    return staleness ? asStale(report, staleness) : report;
  });
  return manifestStatuses.some((one, index) => one !== before[index]) ? { ...work.status, manifestStatuses } : undefined;
}
