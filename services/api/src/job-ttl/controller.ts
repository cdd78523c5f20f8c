import type { Clock } from '@flotilla/base';
import { changed, watch } from '@flotilla/controller';
import { builtIn } from '@flotilla/kube/built-in';
import type { Cache, StoreController } from '@flotilla/runtime';
import { remove } from '@flotilla/store';
import { expiryOf } from './plan.ts';

/** Deletes a Job once its `ttlSecondsAfterFinished` has passed. Its copies go with it. */
export function jobTtlController(cache: Cache, clock: Clock): StoreController {
  const jobs = cache.view(builtIn.Job);
  return {
    name: 'job-ttl',
    for: watch(jobs).when(changed((job) => String(expiryOf(job)))),
    async reconcile(key, { commit }) {
      const job = jobs.get(key);
      if (!job) return 'done';
      const againAt = expiryOf(job);
      if (clock.now() < againAt) return { againAt };
      await commit([remove(builtIn.Job, job)]);
      return 'done';
    },
  };
}
