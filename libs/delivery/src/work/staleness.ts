// What a Work reports while its copy cannot be followed.
import { timestamp } from '@flotilla/base';
import { manifestsOf, type ManifestStatus, type Work } from '@flotilla/kinds/work';
import type { KubeObject } from '@flotilla/kube';
import type { Staleness } from '@flotilla/kube-client';

/** The last status stays, and so does the first record of the staleness: its age must outlast a restart. */
export const asStale = (
  report: ManifestStatus,
  { since, cause }: Staleness,
  awaitsInterpreter?: true,
): ManifestStatus => ({
  ...report,
  health: 'Unknown',
  standardFault: undefined,
  missing: undefined,
  stale:
    report.stale && report.stale.awaitsInterpreter === awaitsInterpreter
      ? report.stale
      : { since: report.stale?.since ?? timestamp(since), message: cause, awaitsInterpreter },
});

/** Its status with no verdict that rests on a stale cache. Nothing if it has no such verdict. */
export function withoutStaleVerdicts(
  work: Work,
  stalenessOf: (manifest: KubeObject) => Staleness | undefined,
): Work['status'] {
  const before = work.status?.manifestStatuses ?? [];
  const manifestStatuses = before.map((report) => {
    const manifest = manifestsOf(work)[report.identifier.ordinal];
    const staleness = manifest && report.health !== 'Unknown' ? stalenessOf(manifest) : undefined;
    return staleness ? asStale(report, staleness) : report;
  });
  return manifestStatuses.some((one, index) => one !== before[index])
    ? { ...work.status, manifestStatuses }
    : undefined;
}
