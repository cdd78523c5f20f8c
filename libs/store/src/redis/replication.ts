import { setImmediate as nextTurn } from 'node:timers/promises';
import { FlotillaError, pause, systemEnvironment } from '@flotilla/base';
import type { Redis } from 'ioredis';
import type { RunScript } from './scripts.ts';

/** The connection serves nothing else for this long. */
const WAIT_TIMEOUT_MS = 1000;
/** Long enough for a failover to take the other replicas away from the old primary. */
const LOST_REPLICA_GRACE_MS = 10_000;
const COUNT_INTERVAL_MS = 1000;

/**
 * Holds a commit's answer back until every replica that could be promoted has it, and no fewer than `least`. Commits that
 * are answered together share one WAIT.
 */
export class Replication {
  /** As of the last count. */
  needed: number;
  #next?: Promise<boolean>;

  constructor(
    private readonly redis: Redis,
    private readonly run: RunScript,
    readonly least: number,
  ) {
    this.needed = least;
  }

  /** Call it before sending a commit, and what it returns once that has been answered. */
  begin(): () => Promise<void> {
    const { stream } = this.redis;
    return async () => {
      if (this.least === 0) return;
      const isConfirmed = await (this.#next ??= this.#confirm().catch(() => false));
      // WAIT knows only of its own connection's writes.
      if (isConfirmed && this.redis.stream === stream) return;
      throw new FlotillaError('OutcomeUnknown', "Redis's replicas did not confirm the write, so it may yet be lost");
    };
  }

  /** Replicas also come and go while nothing is written, and while every write is refused. */
  async keepCount(signal: AbortSignal): Promise<void> {
    while (this.least > 0 && !signal.aborted) {
      // Callers learn of an outage from their own commands.
      await this.#count().catch(() => undefined);
      await pause(systemEnvironment.clock, COUNT_INTERVAL_MS, signal);
    }
  }

  async #count(): Promise<number> {
    const [, count] = await this.run('countReplicas', [LOST_REPLICA_GRACE_MS]);
    return (this.needed = Math.max(Number(count), this.least));
  }

  async #confirm(): Promise<boolean> {
    await nextTurn();
    this.#next = undefined;
    const needed = await this.#count();
    return (await this.redis.wait(needed, WAIT_TIMEOUT_MS)) >= needed;
  }
}
