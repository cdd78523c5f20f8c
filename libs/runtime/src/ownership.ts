import { fnv1a, jsonEqual, Notifier, pause } from '@flotilla/model';
import type { Fence, Holder, Lease } from '@flotilla/store';
import type { Runtime } from './runtime.ts';

export const LEASE_TTL = 8000;
export const LEASE_RENEWAL = 2000;

/** The partitions that one replica should ask for: its fair share, keeping what it has and taking only what is free. */
export function fairShare(
  partitions: readonly string[],
  live: readonly Lease[],
  self: string,
  replicas: number,
): string[] {
  const holders = new Map(live.map(({ name, holder }) => [name, holder.id]));
  const held = partitions.filter((name) => holders.get(name) === self);
  const free = partitions.filter((name) => !holders.has(name));
  return [...held, ...free].slice(0, Math.ceil(partitions.length / Math.max(replicas, 1)));
}

/** Shares a service's keys among its replicas, by leases on partitions. With one partition it elects a leader. */
export class Ownership {
  readonly #self: Holder;
  readonly #partitions: readonly string[];
  readonly #gainListeners = new Set<() => void>();
  readonly #changed = new Notifier();
  #asked: readonly string[] = [];
  #leases = new Map<string, Lease>();
  #validUntil = 0;

  private constructor(
    private readonly runtime: Runtime,
    private readonly service: string,
    partitions: number,
    address: string,
  ) {
    this.#self = { id: runtime.newUid(), address };
    this.#partitions = Array.from({ length: partitions }, (_, index) => `${service}/partition/${index}`);
  }

  /** Every replica of a service, of any release, must give the same number of partitions. */
  static async start(runtime: Runtime, service: string, partitions: number, address = ''): Promise<Ownership> {
    const ownership = new Ownership(runtime, service, partitions, address);
    await ownership.#renew();
    runtime.spawn(ownership.#keep());
    return ownership;
  }

  holderOf(shard: string): Holder | undefined {
    return this.#leaseFor(shard)?.holder;
  }

  /** The proof to commit with, if this replica holds the shard. */
  fenceFor(shard: string): Fence | undefined {
    const lease = this.#leaseFor(shard);
    return lease?.holder.id === this.#self.id ? lease : undefined;
  }

  onGain(listener: () => void, signal: AbortSignal): void {
    this.#gainListeners.add(listener);
    signal.addEventListener('abort', () => this.#gainListeners.delete(listener), { once: true });
  }

  /** Waits for a condition on who holds what. */
  until(condition: () => boolean, signal: AbortSignal): Promise<void> {
    return this.#changed.until(condition, signal);
  }

  #leaseFor(shard: string): Lease | undefined {
    if (this.runtime.clock.now() >= this.#validUntil) return undefined;
    return this.#leases.get(this.#partitions[fnv1a(shard) % this.#partitions.length] ?? '');
  }

  async #keep(): Promise<void> {
    const { clock, signal, log, objects } = this.runtime;
    for (;;) {
      await pause(clock, LEASE_RENEWAL, signal);
      if (signal.aborted) break;
      await this.#renew().catch((err: unknown) => {
        if (!signal.aborted) log.warn({ service: this.service, err }, 'cannot renew leases');
      });
    }
    await objects.store.holdLeases(this.#self, [], LEASE_TTL);
  }

  async #renew(): Promise<void> {
    const { clock, cache, objects, signal, metrics } = this.runtime;
    const presence = `${this.service}/replica/`;
    const hold = () => objects.store.holdLeases(this.#self, [presence + this.#self.id, ...this.#asked], LEASE_TTL);
    const validUntil = clock.now() + LEASE_TTL;

    let live = await hold();
    const replicas = live.filter(({ name }) => name.startsWith(presence)).length;
    const share = fairShare(this.#partitions, live, this.#self.id, replicas);
    if (!jsonEqual(share, this.#asked)) {
      this.#asked = share;
      live = await hold();
    }

    const held = live.filter(({ name, holder }) => holder.id === this.#self.id && !name.startsWith(presence));
    const gained =
      clock.now() >= this.#validUntil || held.some(({ name, token }) => this.#leases.get(name)?.token !== token);
    // The last holder's writes must be in the cache before anything is decided here.
    if (gained) await cache.sync(signal);
    this.#leases = new Map(live.map((lease) => [lease.name, lease]));
    this.#validUntil = validUntil;
    metrics.partitionsHeld.set({ service: this.service }, held.length);
    if (gained) for (const listener of this.#gainListeners) listener();
    this.#changed.notify();
  }
}
