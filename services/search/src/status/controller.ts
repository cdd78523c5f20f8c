import { assessRegistry } from '@flotilla/assess';
import { withTimeout } from '@flotilla/base';
import { generationChanged, keysOf, watch } from '@flotilla/controller';
import { ResourceRegistry } from '@flotilla/kinds/resource-registry';
import { conditionOf, generationOf, uidOf } from '@flotilla/kube';
import { InspectRegistry, type RpcClient } from '@flotilla/rpc';
import type { Ports, Sharding, StoreController } from '@flotilla/runtime';
import { put } from '@flotilla/store';
import type { Caches } from '../cache/caches.ts';
import { cacheInputsChanged, type Listers } from '../listers.ts';
import { planStatus, withKnownMessages } from './plan.ts';

const INTERVAL_MS = 5000;
const SYNCING_INTERVAL_MS = 1000;
const DEBOUNCE_MS = 100;
const RPC_TIMEOUT_MS = 3000;
/** A replica that has started or taken over lists its clusters again. For so long, the status does not say so. */
const SYNCING_GRACE_MS = 120_000;

/** One replica writes a registry's status, from what all of them hold. */
export function statusController(
  { clock, log, tasks }: Ports<'clock' | 'log' | 'tasks'>,
  { registries, clusters, catalog }: Listers,
  sharding: Sharding,
  caches: Caches,
  rpc: RpcClient,
): StoreController {
  const syncingSince = new Map<string, number>();

  async function reportsOn(registry: ResourceRegistry) {
    const request = { uid: uidOf(registry), generation: generationOf(registry) };
    const addresses = new Set(keysOf(clusters.values()).flatMap((name) => sharding.addressFor(name) ?? []));
    const ask = (address: string, signal: AbortSignal) =>
      rpc.call(address, InspectRegistry, request, { signal }).catch((err: unknown) => {
        log.debug({ address, err }, 'a replica of the search service did not answer');
        return undefined;
      });
    const replies = await withTimeout(clock, RPC_TIMEOUT_MS, tasks.signal, (signal) =>
      Promise.all([...addresses].map((address) => ask(address, signal))),
    );
    return replies.flatMap((reply) => reply?.caches ?? []);
  }

  return {
    name: 'registry-status',
    for: watch(registries).when(generationChanged),
    hints: [
      watch(caches.changes),
      watch(clusters)
        .when(cacheInputsChanged)
        .toAll(() => keysOf(registries.values())),
    ],
    debounceMs: () => DEBOUNCE_MS,
    async reconcile(name, { commit, heldSince }) {
      const [registry, since] = [registries.get(name), Math.max(syncingSince.get(name) ?? clock.now(), heldSince)];
      syncingSince.delete(name);
      if (!registry) return 'done';
      const reports = withKnownMessages(registry, await reportsOn(registry));
      const assessment = assessRegistry(registry, clusters.values(), catalog(), reports);
      const isSyncing = assessment.caches.some(({ state }) => state === 'Syncing');
      if (isSyncing) syncingSince.set(name, since);
      const isDescribed = conditionOf(registry, 'Ready')?.observedGeneration === generationOf(registry);
      if (!isSyncing || !isDescribed || clock.now() > since + SYNCING_GRACE_MS) {
        const status = planStatus(registry, assessment, clock.now());
        await commit([put(ResourceRegistry, registry, { ...registry, status })]);
      }
      return { againAt: clock.now() + (isSyncing ? SYNCING_INTERVAL_MS : INTERVAL_MS) };
    },
  };
}
