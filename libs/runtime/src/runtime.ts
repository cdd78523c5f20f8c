import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Clock, type Environment, messageOf, pause, Scope } from '@flotilla/base';
import { type Lease, Objects, type Store } from '@flotilla/store';
import { Cache } from './cache/cache.ts';
import { Events } from './events.ts';
import type { Logger } from './log.ts';
import { createMetrics } from './metrics.ts';
import { TimeSlice } from './time-slice.ts';

/** What the services in one process share. The store outlives it, and is its caller's to close. */
export class Runtime implements Environment {
  readonly clock: Clock;
  readonly newUid: () => string;
  readonly objects: Objects;
  readonly cache: Cache;
  readonly timeSlice: TimeSlice;
  readonly metrics = createMetrics();
  readonly events: Events = new Events(this);
  readonly #scope = new Scope();
  readonly signal = this.#scope.signal;
  readonly #tasks = new Set<Promise<void>>();
  /** For each controller, whether it has a key waiting or out. */
  readonly busyChecks = new Set<() => boolean>();
  /** As of the last renewal of any in this process. */
  leases: readonly Lease[] = [];
  readonly #servers: (() => Promise<void>)[] = [];

  constructor(
    store: Store,
    environment: Environment,
    readonly log: Logger,
    /** Tells this process from other replicas, for people. */
    readonly instance = '',
  ) {
    this.clock = environment.clock;
    this.newUid = environment.newUid;
    this.objects = new Objects(store, environment);
    this.cache = new Cache(this.objects, this.clock, log);
    this.timeSlice = new TimeSlice(this.clock);
    this.spawn(this.cache.run(this.signal));
  }

  /** Keeps track of a task until it ends. One that fails other than by being stopped is a bug, and ends the process. */
  spawn(task: Promise<void>): void {
    const tracked: Promise<void> = task
      .catch((error: unknown) => {
        if (!this.signal.aborted && !(error instanceof Error && error.name === 'AbortError')) throw error;
      })
      .finally(() => this.#tasks.delete(tracked));
    this.#tasks.add(tracked);
  }

  /** Runs a task now, and again this long after each run, until the runtime stops. */
  every(milliseconds: number, task: () => Promise<void> | void): void {
    const { signal } = this;
    const repeat = async () => {
      while (!signal.aborted) {
        await task();
        await pause(this.clock, milliseconds, signal);
      }
    };
    this.spawn(repeat());
  }

  /** Registers a server, which is closed first so that the requests it has taken can still be answered. */
  closeOnStop(close: () => Promise<void>): void {
    this.#servers.push(close);
  }

  /** Waits until its controllers have nothing left to do but what is due later. For a process that has the store to itself. */
  async settle(): Promise<void> {
    for (let last; ;) {
      await nextTurn();
      await this.cache.sync(this.signal);
      const revision = [...this.busyChecks].some((isBusy) => isBusy()) ? undefined : this.cache.revision;
      if (revision !== undefined && revision === last) return;
      last = revision;
    }
  }

  async whyNotReady(): Promise<string | undefined> {
    if (this.signal.aborted) return 'shutting down';
    if (!this.cache.isFilled) return 'the cache is being filled';
    return this.objects.store.commit([]).then(() => undefined, messageOf);
  }

  async stop(): Promise<void> {
    await Promise.all(this.#servers.splice(0).map((close) => close()));
    this.#scope.end();
    while (this.#tasks.size > 0) await Promise.all(this.#tasks);
  }
}
