// A Job that has finished, or that does not run simply as it is placed.
import { clustersKeeping, type JobProgress } from '@flotilla/kinds/binding';
import { jobFailureIn } from '@flotilla/rules/status';
import type { Reason } from './reasons.ts';

/** Nothing that befalls its placement or its clusters matters any more. */
export function jobEnding(job: JobProgress | undefined): Reason | undefined {
  if (!job?.outcome) return undefined;
  const parts = job.parts?.filter(({ outcome }) => outcome === job.outcome) ?? [];
  const clusters = [...new Set(parts.map(({ cluster }) => cluster))].sort();
  return job.outcome === 'Complete'
    ? { state: 'Healthy', code: 'JobComplete', clusters }
    : { state: 'Unhealthy', code: 'JobFailed', clusters, message: jobFailureIn(parts[0]?.status) };
}

export function jobRemarks(job: JobProgress | undefined, jobName: string): Reason[] {
  if (job?.pinned) return [{ state: 'Healthy', code: 'JobPinned', clusters: clustersKeeping(job) ?? [] }];
  return (job?.parts ?? []).flatMap(({ cluster, name, completions }): Reason[] =>
    name && name !== jobName && completions
      ? [{ state: 'Healthy', code: 'JobContinued', cluster, name, completions }]
      : [],
  );
}
