import { numberAt } from '@flotilla/base/json';
import { isTerminating, type KubeObject } from '@flotilla/kube';
import { isProtected } from '@flotilla/kube/kind';
import { jobFinishTimeIn } from '@flotilla/rules/status';

/** When a Job is to be deleted, which is never while it has not finished. */
export function expiryOf(job: KubeObject): number {
  if (isTerminating(job) || isProtected(job)) return Infinity;
  const ttlSeconds = numberAt(job, 'spec', 'ttlSecondsAfterFinished') ?? -1;
  return ttlSeconds < 0 ? Infinity : (jobFinishTimeIn(job.status) ?? Infinity) + ttlSeconds * 1000;
}
