// What a binding records of its Job. It outlasts the Works, so that what has run is not run again.
import { count, flag, freeForm, list, oneOf, struct, text } from '@flotilla/kube/schema';
import type { Static } from '@sinclair/typebox';

const outcome = oneOf('Complete', 'Failed');

/** One Job on one member. */
const jobPart = struct(
  { cluster: text },
  {
    /** Absent if it runs the whole Job. A member refuses to change it, so more completions need another part. */
    completions: count,
    /** Its name on the member, while a Work carries it. */
    name: text,
    outcome,
    /** The last that it reported. */
    status: freeForm,
  },
);

export const jobProgressSchema = struct(
  { templateUid: text },
  {
    parts: list(jobPart),
    /** Some of the Job is in no part yet. */
    pending: flag,
    /** It is Indexed and has completed an index, which any other cluster would run again. */
    pinned: flag,
    outcome,
  },
);

export type JobProgress = Static<typeof jobProgressSchema>;
export type JobPart = Static<typeof jobPart>;
export type JobOutcome = Static<typeof outcome>;

/** The parts that a cluster has or is about to get, in the order of its Work's manifests. */
export const partsOn = (job: JobProgress | undefined, cluster: string): JobPart[] =>
  job?.parts?.filter((part) => part.cluster === cluster && (part.name !== undefined || !part.outcome)) ?? [];

/** Whether the cluster has parts of the Job, and none that is still to run. */
export function hasFinishedOn(job: JobProgress | undefined, cluster: string): boolean {
  const parts = partsOn(job, cluster);
  return parts.length > 0 && parts.every((part) => part.outcome);
}

/** Where a Job stays, whatever its placement says. Nothing if it may still move. */
export const clustersKeeping = (job: JobProgress | undefined): string[] | undefined =>
  job?.outcome || job?.pinned
    ? [...new Set(job.parts?.flatMap(({ name, cluster }) => (name ? cluster : [])))].sort()
    : undefined;
