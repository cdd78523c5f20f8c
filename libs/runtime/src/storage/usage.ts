import { SERVED_KINDS } from '@flotilla/kinds';
import { identify, type KubeObject, parseKey } from '@flotilla/kube';
import type { Cache } from '../cache/cache.ts';
import { DynamicView } from '../cache/dynamic-view.ts';
import type { Index } from '../cache/view.ts';
import { amountOf, minus, nameAndAmount, NOTHING, plus, type StorageAmount } from './amount.ts';
import { mayBeCapped } from './cap.ts';

/** What one namespace stores, object by object. */
export class Tally {
  readonly #amounts = new Map<string, StorageAmount>();
  #total = NOTHING;

  get total(): StorageAmount {
    return this.#total;
  }

  of(identity: string): StorageAmount {
    return this.#amounts.get(identity) ?? NOTHING;
  }

  set(identity: string, object: KubeObject | undefined): void {
    this.#total = plus(minus(this.#total, this.of(identity)), amountOf(object));
    if (object) this.#amounts.set(identity, amountOf(object));
    else this.#amounts.delete(identity);
  }
}

/** What namespaces store, as the cache has it. Nothing is measured until it is asked for. */
export class Usage {
  readonly #byNamespace: Index<KubeObject>;
  readonly #followed = new Map<string, Tally>();

  constructor(cache: Cache) {
    const { all } = new DynamicView(cache, SERVED_KINDS, ({ namespaced }) => namespaced, {
      keys: (key) => mayBeCapped(parseKey(key).namespace),
      project: nameAndAmount,
    });
    this.#byNamespace = all.indexBySpec(({ metadata }) => [metadata.namespace]);
    all.subscribe(({ object, after }) => {
      this.#followed.get(object.metadata.namespace ?? '')?.set(identify(object), after);
    });
  }

  measure(namespace: string): Tally {
    const followed = this.#followed.get(namespace);
    if (followed) return followed;
    const tally = new Tally();
    for (const object of this.#byNamespace.get(namespace)) tally.set(identify(object), object);
    return tally;
  }

  /** The same, and it is kept up to date until it is forgotten. */
  follow(namespace: string): Tally {
    const tally = this.measure(namespace);
    this.#followed.set(namespace, tally);
    return tally;
  }

  forget(namespace: string): void {
    this.#followed.delete(namespace);
  }
}
