import { Scope, unlessAborted, withTimeout, wallTimeOf } from '@flotilla/base';
import { createdOrDeleted, generationChanged, keysOf, watch } from '@flotilla/controller';
import type { Ports, Sharding, StoreController } from '@flotilla/runtime';
import { cacheInputsChanged, type Listers } from '../listers.ts';
import type { Caches } from './caches.ts';
import type { KindCache } from './kind-cache.ts';
import { planCaches } from './plan.ts';

/** Lists take turns, or their pages would fill the memory and the event loop all at once. */
const CLUSTERS_LISTED_AT_ONCE = 3;
/** A member that sends nothing for so long, or takes so long in all, goes on beside the next cluster. */
const TURN_MS = { silent: 2000, longest: 30_000 };
/** For a cache that has been dropped since the last reconcile. */
const RECHECK_MS = 15_000;

/** Its keys are clusters. It writes nothing. */
export function cachesController(
  { clock, tasks }: Ports<'clock' | 'tasks'>,
  { registries, clusters, definitions, catalog }: Listers,
  sharding: Sharding,
  caches: Caches,
): StoreController {
  const drop = (cluster: string) => caches.set(cluster, []);
  sharding.changes.subscribe(() => caches.clusters.filter((name) => sharding.hasGivenUp(name)).forEach(drop));
  // At once, since another cluster may take the name before the next reconcile.
  clusters.subscribe((change) => createdOrDeleted(change) && drop(change.key));
  registries.subscribe((change) => change.before && createdOrDeleted(change) && caches.forget(change.before));
  tasks.signal.addEventListener('abort', () => caches.clusters.forEach(drop));

  function withTurn(own: readonly KindCache[], task: (turn: AbortSignal) => Promise<void>): Promise<void> {
    const arrived = () => own.reduce((sum, one) => sum + (one.isListing ? one.usage.amountIn({}).objects : 0), 0);
    return withTimeout(clock, TURN_MS.longest, tasks.signal, (signal) => {
      const turn = new Scope(signal);
      const check = (before: number): (() => void) =>
        clock.after(TURN_MS.silent, () => {
          if (arrived() === before) turn.end();
          else cancel = check(arrived());
        });
      let cancel = check(0);
      return task(turn.signal).finally(() => cancel());
    });
  }

  const everyCluster = () => (registries.size > 0 ? keysOf(clusters.values()) : caches.clusters);
  return {
    name: 'search-caches',
    for: watch(clusters).when(cacheInputsChanged),
    watches: [watch(registries).when(generationChanged).toAll(everyCluster)],
    hints: [watch(definitions).toAll(everyCluster)],
    concurrency: CLUSTERS_LISTED_AT_ONCE,
    async reconcile(name) {
      const cluster = clusters.get(name);
      const own = caches.set(name, cluster ? planCaches(cluster, registries.values(), catalog()) : []);
      if (!cluster || registries.size === 0) return 'done';
      await withTurn(own, async (turn) => {
        for (const cache of own) {
          const isDue = cache.startAt <= clock.monotonic() && caches.get(name, cache.target.kind) === cache;
          if (isDue) await unlessAborted(cache.start(), turn);
        }
      });
      const dueAt = Math.min(clock.monotonic() + RECHECK_MS, ...own.map(({ startAt }) => startAt));
      return { againAt: wallTimeOf(clock, dueAt) };
    },
  };
}
