import type { Clock } from '@flotilla/base';
import { watch } from '@flotilla/controller';
import { isTerminating } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import type { Cache, StoreController } from '@flotilla/runtime';
import { remove } from '@flotilla/store';
import { MAX_EVENTS, surplusOf } from './plan.ts';

const INTERVAL_MS = 60_000;
const DELETIONS_PER_COMMIT = 200;
const ALL = 'all';

/** Deletes the Events that are too old or too many. */
export function eventsController(cache: Cache, clock: Clock): StoreController {
  const events = cache.view(builtIn.Event);
  return {
    name: 'events',
    keys: () => [ALL],
    watches: [
      watch(events)
        .when(({ before }) => !before && events.size >= MAX_EVENTS + DELETIONS_PER_COMMIT)
        .to(() => ALL),
    ],
    async reconcile(_, { commit }) {
      const removable = events.values().filter((event) => !isTerminating(event));
      const surplus = surplusOf(removable, clock.now());
      await commit(surplus.slice(0, DELETIONS_PER_COMMIT).map((event) => remove(builtIn.Event, event)));
      return { againAt: clock.now() + (surplus.length > DELETIONS_PER_COMMIT ? 0 : INTERVAL_MS) };
    },
  };
}
