import { fnv1a, Notifier, pause } from '@flotilla/base';
import { jsonEqual } from '@flotilla/base/json';
import type { Lease } from '@flotilla/store';
import { encodeReport, partitionLease, presenceLease, replicasOf, reportOf } from './replicas.ts';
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

/** A lease, and when this replica first saw its holder have it. */
export interface Tenure extends Lease {
  readonly since: number;
}

/** A controller, as its service's leases see it. */
interface Worker {
  onGain(): void;
  queued(): number;
}

/**
 * Shares a service's keys among its replicas, by leases on partitions. With one partition it elects a leader, and with
 * none it only shows that the replica is running.
 */
export class Ownership {
  readonly #id: string;
  readonly #partitions: readonly string[];
  readonly #workers = new Set<Worker>();
  readonly #changed = new Notifier();
  #asked: readonly string[] = [];
  #leases = new Map<string, Tenure>();
  #validUntil = 0;

  private constructor(
    private readonly runtime: Runtime,
    readonly service: string,
    partitions: number,
    private readonly address?: string,
  ) {
    this.#id = runtime.newUid();
    this.#partitions = Array.from({ length: partitions }, (_, index) => partitionLease(service, index));
  }

  /** Every replica of a service, of any release, must give the same number of partitions. */
  static async start(runtime: Runtime, service: string, partitions: number, address?: string): Promise<Ownership> {
    const ownership = new Ownership(runtime, service, partitions, address);
    // The first fill can take longer than a lease lasts.
    await runtime.cache.sync(runtime.signal);
    await ownership.#renew();
    runtime.spawn(ownership.#keep());
    return ownership;
  }

  /** Whether the last renewal is recent enough to act on. */
  get isCurrent(): boolean {
    return this.runtime.clock.now() < this.#validUntil;
  }

  /** Where the replica that holds the shard serves its RPCs. */
  addressFor(shard: string): string | undefined {
    const lease = this.#leaseFor(shard);
    return lease && reportOf(lease).address;
  }

  /** The proof to commit with, if this replica holds the shard. */
  fenceFor(shard: string): Tenure | undefined {
    const lease = this.#leaseFor(shard);
    return lease?.holder.id === this.#id ? lease : undefined;
  }

  /** Whether the last renewal left the shard to another replica, or to none. A late renewal says nothing of that. */
  hasGivenUp(shard: string): boolean {
    return this.#lastKnown(shard)?.holder.id !== this.#id;
  }

  enlist(worker: Worker, signal: AbortSignal): void {
    this.#workers.add(worker);
    signal.addEventListener('abort', () => this.#workers.delete(worker), { once: true });
  }

  /** Waits for a condition on who holds what. */
  until(condition: () => boolean, signal: AbortSignal): Promise<void> {
    return this.#changed.until(condition, signal);
  }

  #leaseFor(shard: string): Tenure | undefined {
    return this.isCurrent ? this.#lastKnown(shard) : undefined;
  }

  #lastKnown(shard: string): Tenure | undefined {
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
    await objects.store.holdLeases({ id: this.#id, note: '' }, [], LEASE_TTL);
  }

  async #report(): Promise<string> {
    const { instance, cache, objects } = this.runtime;
    const lag = Math.max((await objects.store.revision()) - cache.revision, 0);
    const queued = [...this.#workers].reduce((sum, worker) => sum + worker.queued(), 0);
    return encodeReport({ instance, address: this.address, partitions: this.#partitions.length, lag, queued });
  }

  async #renew(): Promise<void> {
    const { clock, cache, objects, signal, metrics } = this.runtime;
    const validUntil = clock.now() + LEASE_TTL;
    const holder = { id: this.#id, note: await this.#report() };
    const hold = () =>
      objects.store.holdLeases(holder, [presenceLease(this.service, this.#id), ...this.#asked], LEASE_TTL);

    let live = await hold();
    const share = fairShare(this.#partitions, live, this.#id, replicasOf(this.service, live).length);
    if (!jsonEqual(share, this.#asked)) {
      this.#asked = share;
      live = await hold();
    }

    const held = live.filter(({ name, holder }) => holder.id === this.#id && this.#partitions.includes(name));
    // A lease that merely ran out is no gain, since its keys were queued meanwhile. Checking them all again would be
    // just the load to make it run out once more.
    const gained = held.some(({ name, token, resumes }) => this.#leases.get(name)?.token !== (resumes ?? token));
    // The last holder's writes must be in the cache before anything is decided here.
    if (gained || !this.isCurrent) await cache.sync(signal);
    const sinceOf = ({ name, token }: Lease) =>
      this.#leases.get(name)?.token === token ? this.#leases.get(name)?.since : undefined;
    this.#leases = new Map(live.map((lease) => [lease.name, { ...lease, since: sinceOf(lease) ?? clock.now() }]));
    this.runtime.leases = live;
    this.#validUntil = validUntil;
    metrics.partitionsHeld.set({ service: this.service }, held.length);
    if (gained) for (const worker of this.#workers) worker.onGain();
    this.#changed.notify();
  }
}
