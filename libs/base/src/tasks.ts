import { type Clock, pause } from './environment.ts';
import { isAbort } from './errors.ts';
import { Scope } from './scope.ts';

/** The background work of one process. All of it ends together. */
export class Tasks {
  readonly #scope = new Scope();
  readonly signal = this.#scope.signal;
  readonly #running = new Set<Promise<void>>();
  readonly #servers: (() => Promise<void>)[] = [];

  constructor(private readonly clock: Clock) {}

  /** Keeps track of a task until it ends. One that fails other than by being stopped is a bug, and ends the process. */
  spawn(task: Promise<void>): void {
    const tracked: Promise<void> = task
      .catch((error: unknown) => {
        if (!this.signal.aborted && !isAbort(error)) throw error;
      })
      .finally(() => this.#running.delete(tracked));
    this.#running.add(tracked);
  }

  /** Runs a task now, and again this long after each run. */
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

  async stop(): Promise<void> {
    await Promise.all(this.#servers.splice(0).map((close) => close()));
    this.#scope.end();
    while (this.#running.size > 0) await Promise.all(this.#running);
  }
}
