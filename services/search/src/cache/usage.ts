// What each registry's objects take, against its limits. An object counts for every registry that selects it.
import type { Registration, RegistryLimits } from '@flotilla/kinds/resource-registry';

export interface Amount {
  objects: number;
  bytes: number;
}

/** One registry's limits, and its use of them in this replica. */
export interface Budget {
  readonly name: string;
  readonly uid: string;
  readonly used: Amount;
  limits: RegistryLimits;
}

/** The part of one cache that a registry selects, as of a generation of the registry. */
export interface Selection extends Registration {
  readonly budget: Budget;
  readonly generation: number;
}

export const covers = ({ namespaces }: Registration, namespace: string): boolean =>
  namespaces?.includes(namespace) ?? true;

const isExceeded = ({ used, limits }: Budget) => used.objects > limits.objects || used.bytes > limits.bytes;

function add(to: Amount, { objects, bytes }: Amount, times = 1): void {
  to.objects += objects * times;
  to.bytes += bytes * times;
}

/** What one cache holds in each namespace. It keeps its registries' budgets up to date. */
export class Usage {
  readonly #byNamespace = new Map<string, Amount>();
  #selections: readonly Selection[] = [];

  get selections(): readonly Selection[] {
    return this.#selections;
  }

  select(selections: readonly Selection[]): void {
    for (const one of this.#selections) add(one.budget.used, this.amountIn(one), -1);
    for (const one of selections) add(one.budget.used, this.amountIn(one));
    this.#selections = selections;
  }

  amountIn(registration: Registration): Amount {
    const total = { objects: 0, bytes: 0 };
    for (const [namespace, amount] of this.#byNamespace) if (covers(registration, namespace)) add(total, amount);
    return total;
  }

  /** The part of a budget that it takes, by the nearer limit. */
  shareOf(budget: Budget): number {
    const selection = this.#selections.find((one) => one.budget === budget);
    const { objects, bytes } = selection ? this.amountIn(selection) : { objects: 0, bytes: 0 };
    return Math.max(objects / budget.limits.objects, bytes / budget.limits.bytes);
  }

  /** The change may be negative. */
  charge(namespace: string, change: Amount): void {
    const amount = this.#byNamespace.get(namespace) ?? { objects: 0, bytes: 0 };
    add(amount, change);
    if (amount.objects > 0) this.#byNamespace.set(namespace, amount);
    else this.#byNamespace.delete(namespace);
    for (const one of this.#selections) if (covers(one, namespace)) add(one.budget.used, change);
  }

  clear(): void {
    for (const one of this.#selections) add(one.budget.used, this.amountIn(one), -1);
    this.#byNamespace.clear();
  }

  /** A budget that is in the way of one of these namespaces. It is enough that one of its registries has room. */
  exceeded(namespaces: Iterable<string> = this.#byNamespace.keys()): Budget | undefined {
    for (const namespace of namespaces) {
      const selecting = this.#selections.filter((one) => covers(one, namespace));
      if (selecting.every(({ budget }) => isExceeded(budget))) return selecting[0]?.budget;
    }
    return undefined;
  }
}
