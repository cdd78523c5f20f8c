// A Job that must stay where it is, whatever would evict it.
import { type Binding, hasFinishedOn } from '@flotilla/kinds/binding';
import { causesOf } from './causes.ts';
import type { Finding, MoveContext } from './context.ts';

/** A copy that has finished runs nothing, and so has nothing to wait for. */
export function awaitJob(binding: Binding, context: MoveContext): Finding {
  const job = binding.status?.job;
  const why = job?.outcome
    ? 'the Job has failed, and is not started elsewhere'
    : 'another cluster would run its completed indexes again';
  const waits = causesOf(binding, context)
    .filter(({ cluster }) => !hasFinishedOn(job, cluster))
    .map(({ task }) => ({
      reason: 'AwaitingJob',
      message: `${task.message}, but the copy stays until it finishes, since ${why}`,
    }));
  return { waits };
}
