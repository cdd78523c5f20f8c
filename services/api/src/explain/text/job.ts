// The words for a Job that has finished, or that does not run simply as it is placed.
import { listed, withFullStop } from './phrases.ts';
import type { Wording } from './wording.ts';

const on = (clusters: readonly string[]) => (clusters.length > 0 ? ` on ${listed(clusters)}` : '');

export const JOB_WORDING = {
  JobComplete: ({ clusters }) => ({
    summary: `it completed${on(clusters)}`,
    message: `It completed${on(clusters)}, and will not run again.`,
  }),
  JobFailed: ({ clusters, message }) => ({
    summary: `it failed${on(clusters)}${message ? `: ${message}` : ''}`,
    message: `It failed${on(clusters)}, and will not run again${message ? `: ${withFullStop(message)}` : '.'}`,
    advice: 'To run it again, delete it and create it again.',
  }),
  JobPinned: ({ clusters }) => ({
    summary: `it stays${on(clusters)} until it finishes`,
    message: `It stays${on(clusters)} until it finishes, since another cluster would run its completed indexes again.`,
  }),
  JobContinued: ({ cluster, name, completions }) => ({
    summary: `${cluster} also has the Job ${name}`,
    message: `${cluster} has taken on ${completions} more of its completions, as the Job ${name}.`,
  }),
} satisfies Partial<Wording>;
