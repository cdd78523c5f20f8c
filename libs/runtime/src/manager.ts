// Runs controllers over the store: each reconcile gets a lease to commit under.
import { FlotillaError, jumpDetector } from '@flotilla/base';
import {
  Controller,
  type ControllerHost,
  type ControllerSpec,
  type Deadline,
  type TimeSlice,
} from '@flotilla/controller';
import { identify, type KubeEvent, revisionOf } from '@flotilla/kube';
import { type Fence, fenced, type Operation, type Written } from '@flotilla/store';
import { isProjected } from './cache/selection.ts';
import type { CorePorts } from './core-ports.ts';
import type { EventRecorder } from './events.ts';
import type { Sharding } from './sharding.ts';

/** What a reconciler decides on: the parts of one transaction, and the events to record if that changes anything. */
export type Effect = Operation | KubeEvent;

const isEvent = (effect: Effect): effect is KubeEvent => 'about' in effect;

/** What a reconciler may use while it has a key. */
export interface ReconcileContext {
  /** Commits under the lease for this key. */
  readonly commit: (effects: readonly Effect[]) => Promise<void>;
  /** For something that has happened outside the store. */
  readonly recordEvent: (event: KubeEvent) => void;
  /** Throws if the lease or the time has run out. A write outside the store, which nothing fences, comes right after it. */
  readonly checkLease: () => void;
  /**
   * Only where Redis has replicas. Throws unless they confirm the lease and all that is cached, which a failover could otherwise
   * take back after it has been acted on.
   */
  readonly confirmLease?: () => Promise<void>;
  /** Before this time, another replica may have had the key. */
  readonly heldSince: number;
  /** The key came from the backlog, and so does all that its writes lead to. */
  readonly isBulk: boolean;
  readonly deadline: Deadline;
}

export interface StoreController extends ControllerSpec<ReconcileContext> {
  /** What decides which replica has a key, if not the key itself. */
  shardOf?(key: string): string;
}

export interface ManagerPorts extends CorePorts {
  readonly timeSlice: TimeSlice;
  readonly events: EventRecorder;
}

/** The controllers of one service. */
export class Manager {
  readonly controllers = new Set<Controller>();

  constructor(
    private readonly ports: ManagerPorts,
    readonly sharding: Sharding,
  ) {
    sharding.changes.subscribe(({ hasGained }) => hasGained && this.controllers.forEach((one) => one.sweep()));
    const hasClockJumped = jumpDetector(ports.clock);
    sharding.changes.subscribe(() => hasClockJumped() && this.controllers.forEach((one) => one.recheckWaiting()));
    sharding.countQueued = () => [...this.controllers].reduce((sum, { queued }) => sum + queued, 0);
  }

  add(spec: StoreController): Controller {
    const controller = new Controller(this.#hostFor(spec), spec) as Controller;
    this.controllers.add(controller);
    controller.signal.addEventListener('abort', () => this.controllers.delete(controller));
    return controller;
  }

  /** For something that has happened outside any reconcile. */
  recordEvent(event: KubeEvent): void {
    this.ports.events.record(event, this.sharding.service);
  }

  #hostFor(spec: StoreController): ControllerHost<ReconcileContext> {
    const { ports, sharding } = this;
    const { cache, objects, tasks } = ports;
    const shardOf = (key: string) => spec.shardOf?.(key) ?? key;
    /** The revisions that the controller has committed, and the cache has yet to show. */
    const written = new Set<number>();
    const author = { service: sharding.service };
    const recordEvent = (event: KubeEvent) => this.recordEvent(event);

    async function commit(effects: readonly Effect[], fence: Fence, isBulk: boolean): Promise<void> {
      const operations = effects.filter((effect): effect is Operation => !isEvent(effect));
      operations.forEach(checkIsWhole);
      let writes: readonly Written[] = [];
      const onWritten = (all: readonly Written[]) => (writes = all).forEach(({ revision }) => written.add(revision));
      const revision = await objects.commit(operations, { fence, isBulk, onWritten, author });
      if (revision === undefined) return;
      effects.filter(isEvent).forEach(recordEvent);
      // So that the next reconcile of this key sees this write.
      await cache.reached(revision, tasks.signal).finally(() => writes.forEach((one) => written.delete(one.revision)));
    }

    return {
      ...ports,
      accepts: (key) => !sharding.hasGivenUp(shardOf(key)),
      isOwnWrite: (object) => written.size > 0 && written.has(revisionOf(object)),
      catchUp: (signal) => cache.sync(signal),
      whenReady(signal) {
        if (!sharding.isCurrent) return sharding.until(() => sharding.isCurrent, signal);
        return cache.isFilled ? undefined : cache.reached(0, signal);
      },
      contextFor(key, deadline, lane) {
        const fence = sharding.fenceFor(shardOf(key));
        if (!fence) return undefined;
        const [isBulk, { beginRead }] = [lane === 'backlog', objects.store];
        return {
          deadline,
          isBulk,
          recordEvent,
          heldSince: fence.since,
          async commit(effects) {
            deadline.check();
            await commit(effects, fence, isBulk);
          },
          confirmLease: beginRead && (() => beginRead()(fence)),
          checkLease() {
            deadline.check();
            if (sharding.fenceFor(shardOf(key))?.token !== fence.token) throw fenced(fence);
          },
        };
      },
    };
  }
}

/** Writing back what a view has projected would lose the rest of the object. */
function checkIsWhole(operation: Operation): void {
  if (operation.type === 'create' || operation.type === 'require' || !isProjected(operation.stored)) return;
  throw new FlotillaError('InternalError', `${identify(operation.stored)} is cached in part, and cannot be written`);
}
