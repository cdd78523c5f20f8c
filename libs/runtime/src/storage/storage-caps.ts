import { FlotillaError } from '@flotilla/base';
import { identify, type KubeObject } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import type { Admit } from '@flotilla/store';
import type { Cache } from '../cache/cache.ts';
import type { View } from '../cache/view.ts';
import type { Ports } from '../ports.ts';
import { amountOf, minus, NOTHING, plus, type StorageAmount } from './amount.ts';
import { capOf, exceededBy, type StorageCap, type StorageSettings } from './cap.ts';
import { Usage } from './usage.ts';

type StoragePorts = Ports<'cache' | 'tasks' | 'metrics'>;

/** A write that has been admitted, and that the cache may not show yet. */
interface Reservation {
  readonly identity: string;
  readonly amount: StorageAmount;
}

const larger = (a: StorageAmount, b: StorageAmount): StorageAmount => ({
  objects: Math.max(a.objects, b.objects),
  bytes: Math.max(a.bytes, b.bytes),
});

/** Keeps clients' writes within their namespaces' caps. Controllers do not write through it. */
export class StorageCaps {
  readonly #namespaces: View<KubeObject>;
  readonly #reservations = new Map<string, Set<Reservation>>();
  /** By namespace, for a plan: what the real control plane stores besides what this one was given. */
  readonly #unseen = new Map<string, StorageAmount>();
  #usage?: Usage;

  constructor(
    private readonly ports: StoragePorts,
    readonly settings: StorageSettings,
  ) {
    this.#namespaces = ports.cache.view(builtIn.Namespace);
    this.#namespaces.subscribe(({ key, after }) => {
      if (!after || !capOf(after, settings)) this.#usage?.forget(key);
    });
  }

  capOf(name: string): StorageCap | undefined {
    const namespace = this.#namespaces.get(name);
    return namespace && capOf(namespace, this.settings);
  }

  cappedNamespaces(): string[] {
    return this.#namespaces.keys().filter((name) => this.capOf(name));
  }

  /** In a service that does not cache every object anyway, this is known only within `guard`. */
  useOf(namespace: string): StorageAmount {
    const { total } = this.capOf(namespace) ? this.#open().follow(namespace) : this.#open().measure(namespace);
    return plus(total, this.#unseen.get(namespace) ?? NOTHING);
  }

  /** Whether it has reached either of its caps. */
  isFull(namespace: string): boolean {
    const cap = this.capOf(namespace);
    return cap !== undefined && exceededBy({ objects: 1, bytes: 1 }, this.useOf(namespace), cap) !== undefined;
  }

  /** For a plan, which has only some of a namespace's objects. */
  assumeUse(namespace: string, use: StorageAmount): void {
    this.#unseen.set(namespace, minus(use, this.#open().measure(namespace).total));
  }

  /**
   * Runs a client's write, which must show each object to `admit` before it is sent. That throws if the cap has no room for
   * it, and otherwise holds the room until the cache shows the outcome.
   */
  async guard<T>(
    { namespace, dryRun }: { readonly namespace?: string; readonly dryRun?: boolean },
    write: (admit?: Admit) => T | Promise<T>,
  ): Promise<T> {
    const { cache, tasks } = this.ports;
    // It may have been made a moment ago, through another replica.
    if (namespace && !this.#namespaces.get(namespace)) await cache.sync(tasks.signal);
    if (!namespace || !this.capOf(namespace)) return write();
    this.#open();
    // So that what other processes have stored counts, and what they have deleted does not.
    await cache.sync(tasks.signal);
    const held: Reservation[] = [];
    try {
      return await write((stored, result) => {
        this.#check(namespace, stored, result);
        if (!dryRun) held.push(this.#reserve(namespace, result));
      });
    } finally {
      const release = () => held.forEach((reservation) => this.#release(namespace, reservation));
      if (held.length > 0) tasks.spawn(cache.sync(tasks.signal).then(release, release));
    }
  }

  #open(): Usage {
    return (this.#usage ??= new Usage(this.ports.cache));
  }

  #check(namespace: string, stored: KubeObject | undefined, result: KubeObject): void {
    const cap = this.capOf(namespace);
    if (!cap) return;
    const [tally, identity] = [this.#open().follow(namespace), identify(result)];
    // Of racing writes to one object, any may be the one that stays. This write's own rivals cannot, if it does.
    const largest = new Map<string, StorageAmount>();
    for (const other of this.#reservations.get(namespace) ?? []) {
      if (other.identity === identity) continue;
      largest.set(other.identity, larger(other.amount, largest.get(other.identity) ?? tally.of(other.identity)));
    }
    const use = [...largest].reduce(
      (sum, [id, amount]) => plus(sum, minus(amount, tally.of(id))),
      this.useOf(namespace),
    );
    // Creating what exists adds no object, so the client hears that it exists.
    const growth = minus(amountOf(result), stored ? amountOf(stored) : tally.of(identity));
    const measure = exceededBy(growth, use, cap);
    if (!measure) return;
    this.ports.metrics.storageRefusals.inc({ measure });
    throw new FlotillaError(
      'Forbidden',
      `exceeded the storage cap of namespace "${namespace}": it uses ${use[measure]} of ${cap[measure] ?? 0} ${measure}, and ${result.kind} "${result.metadata.name}" would add ${growth[measure]}`,
    );
  }

  #reserve(namespace: string, object: KubeObject): Reservation {
    const reservation = { identity: identify(object), amount: amountOf(object) };
    this.#reservations.set(namespace, (this.#reservations.get(namespace) ?? new Set<Reservation>()).add(reservation));
    return reservation;
  }

  #release(namespace: string, reservation: Reservation): void {
    const reservations = this.#reservations.get(namespace);
    reservations?.delete(reservation);
    if (reservations?.size === 0) this.#reservations.delete(namespace);
  }
}

const opened = new WeakMap<Cache, StorageCaps>();

/** The services of one process share one, and so count each other's writes. They have the same settings. */
export function openStorageCaps(ports: StoragePorts, settings: StorageSettings = {}): StorageCaps {
  const { namespaceMaxObjects, namespaceMaxBytes } = settings;
  const caps = opened.get(ports.cache) ?? new StorageCaps(ports, { namespaceMaxObjects, namespaceMaxBytes });
  opened.set(ports.cache, caps);
  return caps;
}
