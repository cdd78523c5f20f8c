import { stringAt } from '@flotilla/base/json';
import type { KubeObject } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { Controller, type Ownership, type Runtime } from '@flotilla/runtime';
import { remove } from '@flotilla/store';

const LIFETIME = 60 * 60_000;
const MAX_EVENTS = 2000;
const SWEEP_INTERVAL = 60_000;
const DELETIONS_PER_COMMIT = 200;
const SWEEP = 'sweep';

const lastSeen = (event: KubeObject) =>
  Date.parse(stringAt(event, 'lastTimestamp') ?? event.metadata.creationTimestamp ?? '');

/** The events that are too old or too many. Of too many, the Normal ones go first, and of those the oldest. */
export function surplusOf(events: readonly KubeObject[], now: number): KubeObject[] {
  const ranked = events
    .map((event) => ({ event, age: now - lastSeen(event), isWarning: event.type === 'Warning' }))
    .sort(
      (a, b) =>
        Number(a.age > LIFETIME) - Number(b.age > LIFETIME) ||
        Number(b.isWarning) - Number(a.isWarning) ||
        a.age - b.age,
    );
  return ranked.filter(({ age }, place) => age > LIFETIME || place >= MAX_EVENTS).map(({ event }) => event);
}

export function expireEvents(runtime: Runtime, ownership: Ownership): void {
  const { cache, clock } = runtime;
  const events = cache.table(builtIn.Event);
  const controller = new Controller(runtime, ownership, {
    name: 'events',
    keys: () => [SWEEP],
    async reconcile(_, { commit }) {
      const removable = [...events.contents.values()].filter(({ metadata }) => !metadata.deletionTimestamp);
      const surplus = surplusOf(removable, clock.now());
      await commit(surplus.slice(0, DELETIONS_PER_COMMIT).map((event) => remove(builtIn.Event, event)));
      return { againAt: clock.now() + (surplus.length > DELETIONS_PER_COMMIT ? 0 : SWEEP_INTERVAL) };
    },
  });
  cache.view(builtIn.Event).onChange(({ before }) => {
    if (!before && events.objects.size >= MAX_EVENTS + DELETIONS_PER_COMMIT) controller.enqueue(SWEEP);
  });
}
