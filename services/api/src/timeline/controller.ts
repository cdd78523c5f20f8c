import { watch } from '@flotilla/controller';
import { TimelinePage } from '@flotilla/kinds/timeline';
import type { Cache, StoreController } from '@flotilla/runtime';
import { remove } from '@flotilla/store';
import { MAX_BYTES, surplusOf } from './plan.ts';

const DELETIONS_PER_COMMIT = 200;
const ALL = 'all';

/** Keeps the timelines within their room. Nothing expires by age, so at rest it writes nothing. */
export function timelinesController(cache: Cache): StoreController {
  const pages = cache.view(TimelinePage);
  return {
    name: 'timelines',
    keys: () => [ALL],
    watches: [watch(pages).to(() => ALL)],
    reconcile: (_, { commit }) =>
      commit(surplusOf(pages.values(), MAX_BYTES, DELETIONS_PER_COMMIT).map((page) => remove(TimelinePage, page))),
  };
}
