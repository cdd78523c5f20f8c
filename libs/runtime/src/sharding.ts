import { fnv1a, Notifier, pause, Scope, validFor } from '@flotilla/base';
import { jsonEqual } from '@flotilla/base/json';
import { Channel } from '@flotilla/controller';
import type { Lease } from '@flotilla/store';
import type { CorePorts } from './core-ports.ts';
import { fairShare } from './fair-share.ts';
import {
  encodeReport,
  partitionLease,
  presenceLease,
  presencesOf,
  type ProcessIdentity,
  reportOf,
} from './replicas.ts';

export const LEASE_TTL_MS = 8000;
export const LEASE_RENEWAL_MS = 2000;
/** How long a replica that is stopping keeps its leases for the requests that it has taken. */
export const HANDOVER_GRACE_MS = 300;
/** In one renewal. Each lost race costs a round, and the next renewal makes up for any more. */
const MAX_ROUNDS = 8;

export interface ShardingOptions {
  /** Every replica of a service, of any release, must give the same number. */
  readonly partitions: number;
  /** Where this replica serves its RPCs. */
  readonly address?: string;
  readonly publicAddress?: string;
}

/** A lease, and when this replica first saw its holder have it. */
interface HeldLease extends Lease {
  readonly since: number;
}

interface Renewal {
  /** Those of every service. */
  readonly leases: readonly Lease[];
  /** Whether this replica now holds other partitions than it did. */
  readonly hasMoved: boolean;
  /** Whether another replica may have had some of them. */
  readonly hasGained: boolean;
}

const heldSince = ({ name, token, holder }: Lease, since: number): HeldLease => ({ name, token, holder, since });

/** For a service whose replicas share its keys. It is also how many of them can have work. */
export const PARTITIONS = 16;

const partitionOf = (shard: string, partitions: readonly string[]) =>
  partitions[fnv1a(shard) % partitions.length] ?? '';

/**
 * Shares a service's keys among its replicas, by leases on partitions. With one partition it elects a leader, and with
 * none it only shows that the replica is running.
 */
export class Sharding {
  readonly changes = new Channel<Renewal>('leases');
  /** How many keys the service has waiting, which the replica reports in its lease. */
  countQueued = (): number => 0;
  readonly #id: string;
  readonly #partitions: readonly string[];
  readonly #partitionNames: ReadonlySet<string>;
  readonly #renewed = new Notifier();
  readonly #released = new Notifier();
  /** Some lease has been given up since the last renewal began. */
  #isRenewalDue = false;
  #asked: readonly string[] = [];
  #held: readonly string[] = [];
  #leases = new Map<string, HeldLease>();
  #isValid = (): boolean => false;

  constructor(
    private readonly ports: CorePorts,
    readonly service: string,
    private readonly options: ShardingOptions & ProcessIdentity,
  ) {
    this.#id = ports.newUid();
    this.#partitions = Array.from({ length: options.partitions }, (_, index) => partitionLease(service, index));
    this.#partitionNames = new Set(this.#partitions);
  }

  async start(): Promise<void> {
    const { cache, clock, objects, tasks } = this.ports;
    const serving = new Scope(tasks.signal);
    tasks.closeOnStop(() => {
      tasks.spawn(pause(clock, HANDOVER_GRACE_MS, tasks.signal).then(serving.end));
      return Promise.resolve();
    });
    objects.store.onLeaseReleased(() => {
      this.#isRenewalDue = true;
      this.#released.notify();
    }, serving.signal);
    // The first fill can take longer than a lease lasts.
    await cache.sync(tasks.signal);
    await this.#renew();
    tasks.spawn(this.#keep(serving.signal));
  }

  /** Whether the last renewal is recent enough to act on. */
  get isCurrent(): boolean {
    return this.#isValid();
  }

  /** Where the replica that holds the shard serves its RPCs. */
  addressFor(shard: string): string | undefined {
    const lease = this.#leaseFor(shard);
    return lease && reportOf(lease).address;
  }

  /** The proof to commit with, if this replica holds the shard. */
  fenceFor(shard: string): HeldLease | undefined {
    const lease = this.#leaseFor(shard);
    return lease?.holder.id === this.#id ? lease : undefined;
  }

  /** Whether the last renewal left the shard to another replica, or to none. A late renewal says nothing of that. */
  hasGivenUp(shard: string): boolean {
    return this.#lastKnown(shard)?.holder.id !== this.#id;
  }

  /** A test for the shards that the last renewal left to this replica. Later renewals do not change its answers. */
  heldShards(): (shard: string) => boolean {
    const held = this.#held;
    return (shard) => held.includes(partitionOf(shard, this.#partitions));
  }

  /** Waits for a condition on who holds what. */
  until(condition: () => boolean, signal: AbortSignal): Promise<void> {
    return this.#renewed.until(condition, signal);
  }

  #partitionsAmong(leases: readonly Lease[]): Lease[] {
    return leases.filter(({ name }) => this.#partitionNames.has(name));
  }

  #leaseFor(shard: string): HeldLease | undefined {
    return this.isCurrent ? this.#lastKnown(shard) : undefined;
  }

  #lastKnown(shard: string): HeldLease | undefined {
    return this.#leases.get(partitionOf(shard, this.#partitions));
  }

  async #keep(signal: AbortSignal): Promise<void> {
    const { clock, log, objects } = this.ports;
    for (;;) {
      await this.#released.pauseUntil(() => this.#isRenewalDue, clock, LEASE_RENEWAL_MS, signal);
      if (signal.aborted) break;
      await this.#renew().catch((err: unknown) => {
        if (!signal.aborted) log.warn({ service: this.service, err }, 'cannot renew leases');
      });
    }
    this.#isValid = () => false;
    // If the store is down, they run out by themselves.
    await objects.store.holdLeases({ id: this.#id, note: '' }, [], LEASE_TTL_MS).catch(() => undefined);
  }

  async #report(): Promise<string> {
    const { cache, clock, objects } = this.ports;
    const { instance, version, address, publicAddress, partitions } = this.options;
    const lag = Math.max((await objects.store.revision()) - cache.revision, 0);
    const [time, queued, credentials] = [clock.now(), this.countQueued(), this.options.reportCredentials?.()];
    return encodeReport({ instance, version, time, address, publicAddress, partitions, lag, queued, credentials });
  }

  async #renew(): Promise<void> {
    const { clock, cache, objects, tasks, metrics } = this.ports;
    this.#isRenewalDue = false;
    const isValid = validFor(clock, LEASE_TTL_MS);
    const holder = { id: this.#id, note: await this.#report() };
    const hold = () =>
      objects.store.holdLeases(holder, [presenceLease(this.service, this.#id), ...this.#asked], LEASE_TTL_MS);

    let live = await hold();
    let partitions = this.#partitionsAmong(live);
    // Replicas that hear of the same release ask for the same partitions, and the loser then asks for the others.
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const share = fairShare(this.#partitions, partitions, this.#id, presencesOf(this.service, live).length).sort();
      if (jsonEqual(share, this.#asked)) break;
      this.#asked = share;
      live = await hold();
      partitions = this.#partitionsAmong(live);
    }

    const held = partitions.filter(({ holder }) => holder.id === this.#id);
    // A lease that merely ran out is no gain, since its keys were queued meanwhile. Checking them all again would be
    // just the load to make it run out once more.
    const hasGained = held.some(({ name, token, resumes }) => this.#leases.get(name)?.token !== (resumes ?? token));
    // The last holder's writes must be in the cache before anything is decided here.
    if (hasGained || !this.isCurrent) await cache.sync(tasks.signal);
    const known = this.#leases;
    this.#leases = new Map();
    for (const lease of partitions) {
      const last = known.get(lease.name);
      this.#leases.set(lease.name, last?.token === lease.token ? last : heldSince(lease, clock.now()));
    }
    this.#isValid = isValid;
    metrics.partitionsHeld.set({ service: this.service }, held.length);
    const names = held.map(({ name }) => name).sort();
    const hasMoved = !jsonEqual(names, this.#held);
    this.#held = names;
    this.changes.emit({ leases: live, hasMoved, hasGained });
    this.#renewed.notify();
  }
}
