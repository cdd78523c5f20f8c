// Asks Redis every second how it is, so that a probe or a page need not. The same script shortens the log when memory is low.
import { type Clock, describeBytes, messageOf, pause } from '@flotilla/base';
import type { StoreHealth } from '../contract.ts';
import { diskWarning } from './disk.ts';
import type { RunScript } from './scripts.ts';

const INTERVAL_MS = 1000;
/** A lease lasts 8 s from the start of a renewal, and must outlast that one and the next: 2 s and four round trips. */
const MAX_ROUND_TRIP_MS = 1500;
const LOW_MEMORY_RATIO = 0.8;

function memoryWarning(usedBytes: number, limitBytes: number): string | undefined {
  if (limitBytes === 0 || usedBytes < limitBytes * LOW_MEMORY_RATIO) return undefined;
  const [limit, advice] = [`its maxmemory of ${describeBytes(limitBytes)}`, 'Delete something, or raise maxmemory'];
  return usedBytes > limitBytes
    ? `Redis has reached ${limit}, so nothing can be added. ${advice}`
    : `Redis uses ${Math.floor((100 * usedBytes) / limitBytes)}% of ${limit}, at which nothing can be added. ${advice}`;
}

function slowness(roundTripMs = 0): string | undefined {
  if (roundTripMs <= MAX_ROUND_TRIP_MS) return undefined;
  const [actual, longest] = [roundTripMs, MAX_ROUND_TRIP_MS].map((ms) => (ms / 1000).toFixed(1));
  return `Redis is too slow: a round trip takes ${actual} s, and the services keep their leases only up to ${longest} s`;
}

export class Monitor {
  health: StoreHealth = { warnings: [] };
  #lastRoundTripMs = 0;

  constructor(
    private readonly run: RunScript,
    private readonly clock: Clock,
    private readonly directory?: string,
  ) {}

  async sample(): Promise<void> {
    const askedAt = this.clock.now();
    try {
      const [, used, limit] = await this.run('shrinkLog', []);
      const took = this.clock.now() - askedAt;
      // One slow answer may be a pause of this process, or a wait behind a large reply.
      const roundTripMs = Math.min(took, this.#lastRoundTripMs);
      this.#lastRoundTripMs = took;
      const warnings = [memoryWarning(Number(used), Number(limit)), this.directory && diskWarning(this.directory)];
      this.health = { roundTripMs, tooSlow: slowness(roundTripMs), warnings: warnings.flatMap((one) => one ?? []) };
    } catch (error) {
      this.health = { fault: messageOf(error), warnings: [] };
    }
  }

  async keepSampling(signal: AbortSignal): Promise<void> {
    for (;;) {
      await pause(this.clock, INTERVAL_MS, signal);
      if (signal.aborted) return;
      await this.sample();
    }
  }
}
