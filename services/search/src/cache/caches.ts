import type { Clock } from '@flotilla/base';
import { jsonEqual } from '@flotilla/base/json';
import { Channel } from '@flotilla/controller';
import { cachedFieldsOf, limitsOf, type ResourceRegistry } from '@flotilla/kinds/resource-registry';
import { generationOf, type ObjectType, typeKeyOf, uidOf } from '@flotilla/kube';
import type { MemberWatches } from '@flotilla/members';
import type { Target } from './contents.ts';
import { type CacheHost, KindCache } from './kind-cache.ts';
import type { WantedCache } from './plan.ts';
import type { Budget } from './usage.ts';

/** If this changes, the kind is listed again. */
const listInputsOf = ({ kind, namespaces, watchedNamespaces }: Target) => [
  kind.plural,
  kind.namespaced,
  cachedFieldsOf(kind),
  namespaces ?? [],
  watchedNamespaces,
];

/**
 * One that is still being listed, or each new try at a cluster that does not fit could push out one that does. Then the
 * largest, so that a cluster which fills the budget does not cost the others their place.
 */
function firstToGo(caches: readonly KindCache[], budget: Budget): KindCache | undefined {
  return caches
    .map((cache) => ({ cache, share: cache.usage.shareOf(budget) }))
    .filter(({ cache, share }) => share > 0 && cache.usage.exceeded())
    .sort((a, b) => Number(b.cache.isListing) - Number(a.cache.isListing) || b.share - a.share)[0]?.cache;
}

/** All that this replica has cached: one copy of each object, however many registries select it. */
export class Caches {
  /** With the name of a registry whose state may have changed. */
  readonly changes = new Channel<{ readonly key: string }>('caches');
  readonly #byCluster = new Map<string, Map<string, KindCache>>();
  readonly #budgets = new Map<string, Budget>();
  readonly #host: CacheHost;

  constructor(clock: Clock, watches: MemberWatches) {
    this.#host = {
      clock,
      watches,
      firstToGo: (budget) => firstToGo(this.all(), budget),
      onHealthChange: ({ usage }) => usage.selections.forEach(({ budget }) => this.changes.emit({ key: budget.name })),
    };
  }

  get budgets(): Budget[] {
    return [...this.#budgets.values()];
  }

  get clusters(): string[] {
    return [...this.#byCluster.keys()];
  }

  all(): KindCache[] {
    return [...this.#byCluster.values()].flatMap((caches) => [...caches.values()]);
  }

  get(cluster: string, type: ObjectType): KindCache | undefined {
    return this.#byCluster.get(cluster)?.get(typeKeyOf(type));
  }

  /** Makes a cluster's caches these, and returns them. A new one has yet to be started. */
  set(cluster: string, wanted: readonly WantedCache[]): KindCache[] {
    const next = new Map<string, KindCache>();
    for (const { target } of wanted) {
      const current = this.get(cluster, target.kind);
      const isSame = current && jsonEqual(listInputsOf(current.target), listInputsOf(target));
      next.set(typeKeyOf(target.kind), isSame ? current : new KindCache(target, this.#host));
    }
    for (const [key, cache] of this.#byCluster.get(cluster) ?? []) if (next.get(key) !== cache) cache.close();
    if (next.size > 0) this.#byCluster.set(cluster, next);
    else this.#byCluster.delete(cluster);

    for (const { target, askedBy } of wanted) {
      this.get(cluster, target.kind)?.select(
        askedBy.map(({ registry, namespaces }) => ({
          budget: this.#budgetOf(registry),
          generation: generationOf(registry),
          namespaces,
        })),
      );
    }
    return [...next.values()];
  }

  /** For a registry that has been deleted. */
  forget(registry: ResourceRegistry): void {
    this.#budgets.delete(uidOf(registry));
  }

  #budgetOf(registry: ResourceRegistry): Budget {
    const [uid, limits] = [uidOf(registry), limitsOf(registry)];
    const budget = this.#budgets.get(uid) ?? {
      name: registry.metadata.name,
      uid,
      limits,
      used: { objects: 0, bytes: 0 },
    };
    budget.limits = limits;
    this.#budgets.set(uid, budget);
    return budget;
  }
}
