import { type Change, Channel } from '@flotilla/controller';
import { type Binding, ResourceBinding } from '@flotilla/kinds/binding';
import { chargeOf, FederatedResourceQuota, risesIn } from '@flotilla/kinds/quota';
import { keyOf } from '@flotilla/kube';
import { type Amounts, subtractAmounts, sumAmounts } from '@flotilla/kube/resources';
import type { Cache } from './cache.ts';
import { oncePerCache } from './shared-indexes.ts';
import type { Index, View } from './view.ts';

interface Account {
  total: Amounts;
  /** By the binding's key. */
  readonly charges: Map<string, Amounts>;
}

/** What each namespace's stored bindings are charged. Nothing is worked out for a namespace that has no quota. */
export class QuotaUse {
  readonly quotas: View<FederatedResourceQuota>;
  readonly changes = new Channel<{ readonly namespace: string; readonly hasFallen: boolean }>('use of quotas');
  readonly #bindings: View<Binding>;
  readonly #quotasByNamespace: Index<FederatedResourceQuota>;
  readonly #bindingsByNamespace: Index<Binding>;
  readonly #accounts = new Map<string, Account>();

  constructor(cache: Cache) {
    this.quotas = cache.view(FederatedResourceQuota);
    this.#bindings = cache.view(ResourceBinding);
    this.#quotasByNamespace = this.quotas.indexBySpec(({ metadata }) => [metadata.namespace]);
    this.#bindingsByNamespace = this.#bindings.indexBySpec(({ metadata }) => [metadata.namespace]);
    this.#bindings.subscribe((change) => this.#recharge(change));
    this.quotas.subscribe(({ object: { metadata } }) => {
      if (!this.hasQuota(metadata.namespace)) this.#accounts.delete(metadata.namespace ?? '');
    });
  }

  hasQuota(namespace = ''): boolean {
    return this.#quotasByNamespace.has(namespace);
  }

  quotasIn(namespace = ''): FederatedResourceQuota[] {
    return this.#quotasByNamespace.get(namespace);
  }

  bindingsIn(namespace = ''): Binding[] {
    return this.#bindingsByNamespace.get(namespace);
  }

  /** For a namespace that has a quota. From the first call on it is kept up, and `changes` tells of it. */
  usedIn(namespace = ''): Amounts {
    const known = this.#accounts.get(namespace);
    if (known) return known.total;
    const charges = new Map(this.bindingsIn(namespace).map((one) => [keyOf(one.metadata), chargeOf(one)]));
    const total = sumAmounts(charges.values());
    this.#accounts.set(namespace, { total, charges });
    return total;
  }

  #recharge({ key, object, after }: Change<Binding>): void {
    const { namespace = '' } = object.metadata;
    const account = this.#accounts.get(namespace);
    if (!account) return;
    const [was = new Map<string, bigint>(), is] = [account.charges.get(key), chargeOf(after)];
    const hasFallen = risesIn(is, was).size > 0;
    if (!hasFallen && risesIn(was, is).size === 0) return;
    if (is.size > 0) account.charges.set(key, is);
    else account.charges.delete(key);
    account.total = subtractAmounts(sumAmounts([account.total, is]), was);
    this.changes.emit({ namespace, hasFallen });
  }
}

export const quotaUseIn = oncePerCache((cache) => new QuotaUse(cache));
