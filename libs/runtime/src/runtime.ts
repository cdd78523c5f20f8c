import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Clock, type Environment, messageOf, Tasks } from '@flotilla/base';
import { Objects, type Store } from '@flotilla/store';
import { Cache } from './cache/cache.ts';
import type { Logger } from './log.ts';
import { Managers } from './managers.ts';
import { createMetrics } from './metrics.ts';
import type { ProcessIdentity } from './replicas.ts';

/** What the services in one process share. The store outlives it, and is its caller's to close. */
export class Runtime {
  readonly clock: Clock;
  readonly newUid: () => string;
  readonly objects: Objects;
  readonly cache: Cache;
  readonly metrics = createMetrics();
  readonly controllers: Managers;

  constructor(
    store: Store,
    environment: Environment,
    readonly log: Logger,
    identity: ProcessIdentity = { instance: '' },
    readonly tasks = new Tasks(environment.clock),
  ) {
    this.clock = environment.clock;
    this.newUid = environment.newUid;
    this.objects = new Objects(store, environment);
    this.cache = new Cache(this.objects, this.clock, log);
    this.controllers = new Managers(this, identity);
    tasks.spawn(this.cache.run(tasks.signal));
  }

  readonly whyNotReady = async (): Promise<string | undefined> => {
    if (this.tasks.signal.aborted) return 'shutting down';
    const { store } = this.objects;
    // The causes come before what they lead to.
    const fault = store.health?.tooSlow ?? (await store.commit([]).then(() => undefined, messageOf));
    if (fault !== undefined) return fault;
    if (!this.cache.isFilled) return 'the cache is being filled';
    const { lapsed } = this.controllers;
    return lapsed.length > 0 ? `the leases of ${lapsed.join(', ')} were not renewed in time` : undefined;
  };

  /** Waits until its controllers have nothing left to do but what is due later. For a process that has the store to itself. */
  async settle(): Promise<void> {
    for (let last; ;) {
      await nextTurn();
      await this.cache.sync(this.tasks.signal);
      const revision = this.controllers.all.some(({ isBusy }) => isBusy) ? undefined : this.cache.revision;
      if (revision !== undefined && revision === last) return;
      last = revision;
    }
  }

  stop(): Promise<void> {
    return this.tasks.stop();
  }
}
