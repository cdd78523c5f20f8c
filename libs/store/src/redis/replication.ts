import { setImmediate as nextTurn } from 'node:timers/promises';
import { FlotillaError } from '@flotilla/model';
import type { Redis } from 'ioredis';

/** The connection serves nothing else for this long. */
const PATIENCE = 1000;

/** Holds a commit's answer back until enough replicas have it. Commits that are answered together share one WAIT. */
export class Replication {
  #next?: Promise<number>;

  constructor(
    private readonly redis: Redis,
    readonly needed: number,
  ) {}

  /** Call it before sending a commit, and what it returns once that has been answered. */
  begin(): () => Promise<void> {
    const { stream } = this.redis;
    return async () => {
      if (this.needed === 0) return;
      const reached = await (this.#next ??= this.#wait());
      // WAIT knows only of its own connection's writes.
      if (reached >= this.needed && this.redis.stream === stream) return;
      throw new FlotillaError('OutcomeUnknown', "Redis's replicas did not confirm the write, so it may yet be lost");
    };
  }

  async #wait(): Promise<number> {
    await nextTurn();
    this.#next = undefined;
    return this.redis.wait(this.needed, PATIENCE).catch(() => 0);
  }
}
