import { backoff, hasCode, Notifier, Scope } from '@flotilla/base';
import { type KubeEvent, type KubeObject, revisionOf } from '@flotilla/kube';
import { fenced, type Operation, type Written } from '@flotilla/store';
import type { Listener } from './cache/table.ts';
import type { Logger } from './log.ts';
import type { Ownership, Tenure } from './ownership.ts';
import { type Lane, Queue, type QueueRules } from './queue.ts';
import type { Runtime } from './runtime.ts';

const LONGEST_BACKOFF = 30_000;
/** Losing a race is ordinary. Losing this many in a row is not. */
const QUIET_RACES = 5;
/** So is failing for a moment, as a copy does that reaches a member just ahead of its namespace. */
const QUIET_FAILURES = 3;
const SWEPT_AT_ONCE = 1000;

/** What a reconciler decides on: the parts of one transaction, and what to say if that changes anything. */
export type Effect = Operation | KubeEvent;

const isEvent = (effect: Effect): effect is KubeEvent => 'about' in effect;

/** What a reconciler may use while it has a key. */
export interface Turn {
  /** Commits under the lease for this key. */
  readonly commit: (effects: readonly Effect[]) => Promise<void>;
  /** Tells of something that has happened outside the store. */
  readonly tell: (notice: KubeEvent) => void;
  /** Throws if the lease has run out. A write outside the store, which nothing fences, comes right after it. */
  readonly checkLease: () => void;
  /** Before this time, another replica may have had the key. */
  readonly heldSince: number;
  readonly signal: AbortSignal;
}

/** `againAt` may be Infinity, for never. */
export type Outcome = 'done' | { readonly againAt: number };

export interface ControllerSpec extends QueueRules {
  readonly name: string;
  /** Every key that there is, for when this process takes work over. */
  keys(): Iterable<string>;
  /** Brings one key up to date with the cache. It throws to be tried again, and leaves the logging to the loop. */
  reconcile(key: string, turn: Turn): Promise<Outcome>;
  /** What decides which replica has a key, if not the key itself. */
  shardOf?(key: string): string;
  /** Stops the controller before the runtime stops. */
  readonly signal?: AbortSignal;
}

/** The one reconcile loop. It alone retries, backs off, logs and counts. */
export class Controller {
  readonly #queue: Queue;
  readonly #scope: Scope;
  readonly #log: Logger;
  readonly #failures = new Map<string, number>();
  /** By key, what its turn has committed and the cache has yet to show. */
  readonly #written = new Map<string, readonly Written[]>();
  readonly #activity = new Notifier();
  #isSweepDue = true;

  constructor(
    private readonly runtime: Runtime,
    private readonly ownership: Ownership,
    private readonly spec: ControllerSpec,
  ) {
    this.#scope = new Scope(spec.signal ?? runtime.signal);
    this.#log = runtime.log.child({ controller: spec.name });
    this.#queue = new Queue(runtime.clock, () => this.#activity.notify(), spec);
    ownership.enlist({ onGain: () => this.#askForSweep(), queued: () => this.#queue.length }, this.#scope.signal);
    runtime.spawn(this.#run());
  }

  enqueue(key: string | undefined, lane: Lane = 'urgent'): void {
    if (key !== undefined && this.#isOurs(key)) this.#queue.add(key, lane);
  }

  /** For a key that many changes lead to, and that is dear to reconcile: they all share one turn. */
  enqueueWithin(key: string, milliseconds: number): void {
    if (this.#isOurs(key)) this.#queue.addWithin(key, milliseconds);
  }

  /** For a change that affects many keys, which must not hold up the next edit of one. */
  enqueueAll(keys: Iterable<string>): void {
    for (const key of keys) this.enqueue(key, 'backlog');
  }

  /** A cache listener that enqueues the key that a changed object leads to, both as it was and as it is. */
  on<T>(keyOf: (object: T) => string | undefined): Listener<T> {
    return ({ before, after, listed }) => {
      for (const object of [before, after]) if (object) this.enqueue(keyOf(object), listed ? 'backlog' : 'urgent');
    };
  }

  /** For a listener that need not hear of a key's own writes. It may miss one, which costs only a turn. */
  hasJustWritten(key: string | undefined, object: KubeObject | undefined): boolean {
    const written = this.#written.get(key ?? '') ?? [];
    return object !== undefined && written.some(({ revision }) => revision === revisionOf(object));
  }

  #shardOf(key: string): string {
    return this.spec.shardOf?.(key) ?? key;
  }

  #isOurs(key: string): boolean {
    return !this.ownership.hasGivenUp(this.#shardOf(key));
  }

  #fenceFor(key: string): Tenure | undefined {
    return this.ownership.fenceFor(this.#shardOf(key));
  }

  #askForSweep(): void {
    this.#isSweepDue = true;
    this.#activity.notify();
  }

  /** Merely queueing every key of every controller can take longer than a lease. */
  async #sweep(): Promise<void> {
    const { timeSlice } = this.runtime;
    this.#isSweepDue = false;
    for (const [index, key] of [...this.spec.keys()].entries()) {
      while (index % SWEPT_AT_ONCE === 0 && timeSlice.wait(true)) await timeSlice.wait(true);
      this.enqueue(key, 'backlog');
    }
  }

  async #run(): Promise<void> {
    const { ownership } = this;
    const { name } = this.spec;
    const { cache, metrics, timeSlice } = this.runtime;
    const { signal } = this.#scope;
    const isBusy = () =>
      this.#isSweepDue || this.#queue.isBusy || [...this.#failures.values()].some((count) => count < QUIET_FAILURES);
    this.runtime.busyChecks.add(isBusy);
    try {
      for (;;) {
        metrics.queueLength.set({ controller: name }, this.#queue.length);
        await this.#activity.until(() => this.#isSweepDue || this.#queue.isReady, signal);
        await ownership.until(() => ownership.isCurrent, signal);
        await cache.reached(0, signal);
        const nextSlice = timeSlice.wait(this.#queue.hasUrgent);
        if (nextSlice) await nextSlice;
        else if (this.#isSweepDue) await this.#sweep();
        else this.#begin(this.#queue.take());
      }
    } finally {
      this.runtime.busyChecks.delete(isBusy);
      this.#queue.cancelTimers();
      metrics.queueLength.remove({ controller: name });
    }
  }

  #begin(key: string | undefined): void {
    if (key !== undefined) this.runtime.spawn(this.#work(key));
  }

  async #work(key: string): Promise<void> {
    const { metrics } = this.runtime;
    const labels = { controller: this.spec.name };
    const stopTimer = metrics.reconcileSeconds.startTimer(labels);
    const result = await this.#reconcile(key).catch((error: unknown) => this.#retry(key, error));
    stopTimer();
    metrics.reconciles.inc({ ...labels, result });
    this.#queue.done(key);
    this.#activity.notify();
  }

  async #reconcile(key: string): Promise<string> {
    const { cache, clock, objects, events } = this.runtime;
    const { signal } = this.#scope;
    const fence = this.#fenceFor(key);
    if (!fence) {
      this.#failures.delete(key);
      // The lease may have run out only this moment, and be resumed.
      this.enqueue(key);
      return 'not_held';
    }
    const tell = (notice: KubeEvent) => events.record(notice, this.ownership.service);
    const commit = async (effects: readonly Effect[]) => {
      const operations = effects.filter((effect): effect is Operation => !isEvent(effect));
      const revision = await objects.commit(operations, { fence, onWritten: (all) => this.#written.set(key, all) });
      if (revision === undefined) return;
      effects.filter(isEvent).forEach(tell);
      // So that the next turn for this key sees this write.
      await cache.reached(revision, signal).finally(() => this.#written.delete(key));
    };
    const checkLease = () => {
      if (this.#fenceFor(key)?.token !== fence.token) throw fenced(fence);
    };
    const outcome = await this.spec.reconcile(key, { commit, tell, checkLease, heldSince: fence.since, signal });
    this.#failures.delete(key);
    const againAt = outcome === 'done' ? Infinity : outcome.againAt;
    if (againAt < Infinity && !signal.aborted) this.#queue.addAfter(key, againAt - clock.now());
    return 'done';
  }

  async #retry(key: string, err: unknown): Promise<string> {
    if (this.#scope.ended()) return 'stopped';
    const failures = (this.#failures.get(key) ?? 0) + 1;
    this.#failures.set(key, failures);
    if (hasCode(err, 'Conflict', 'AlreadyExists') && failures <= QUIET_RACES) {
      // If the store cannot be reached, the next turn will say so.
      await this.runtime.cache.sync(this.#scope.signal).catch(() => undefined);
      this.#queue.add(key, 'urgent');
      return 'conflict';
    }
    const retryInMs = backoff(failures, LONGEST_BACKOFF);
    this.#log[failures <= QUIET_FAILURES ? 'debug' : 'warn']({ key, err, failures, retryInMs }, 'reconcile failed');
    this.#queue.addAfter(key, retryInMs);
    return 'error';
  }
}
