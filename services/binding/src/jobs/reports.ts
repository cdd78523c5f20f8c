// What each cluster reports of a Job, taking all its parts together.
import { compareText } from '@flotilla/base/json';
import { type ClusterReport, type JobProgress, partsOn } from '@flotilla/kinds/binding';
import { combinedJobStatus } from '@flotilla/rules/status';

/** A Work's own report is of its first manifest only. */
export function withAllParts(report: ClusterReport, job: JobProgress | undefined): ClusterReport {
  const parts = partsOn(job, report.clusterName);
  if (parts.length < 2) return report;
  const health = parts.some(({ outcome }) => outcome === 'Failed') ? 'Unhealthy' : report.health;
  return { ...report, health, status: combinedJobStatus(parts.map(({ status }) => status)) };
}

/** For the Job's own status. Clusters that it has left count, and while some of it is in no part none is Complete. */
export function reportsOfJobs(jobs: readonly JobProgress[], current: readonly ClusterReport[]): ClusterReport[] {
  const [parts, pending] = [jobs.flatMap((job) => job.parts ?? []), jobs.some((job) => job.pending)];
  return [...new Set(parts.map(({ cluster }) => cluster))].sort(compareText).map((clusterName) => {
    const statuses = parts.filter(({ cluster }) => cluster === clusterName).map(({ status }) => status);
    const { applied = false, health = 'Unknown' } = current.find((one) => one.clusterName === clusterName) ?? {};
    return { clusterName, applied, health, status: combinedJobStatus(pending ? [...statuses, undefined] : statuses) };
  });
}
