import type { Environment, Tasks } from '@flotilla/base';
import type { Objects } from '@flotilla/store';
import type { Cache } from './cache/cache.ts';
import type { Logger } from './log.ts';
import type { Manager } from './manager.ts';
import type { Metrics } from './metrics.ts';
import type { ShardingOptions } from './sharding.ts';

interface AllPorts extends Environment {
  readonly log: Logger;
  readonly tasks: Tasks;
  readonly metrics: Metrics;
  readonly cache: Cache;
  /** Reads and writes the store itself. A service that only runs controllers has no need of it. */
  readonly objects: Objects;
  readonly controllers: { start(service: string, options: ShardingOptions): Promise<Manager> };
  readonly whyNotReady: () => Promise<string | undefined>;
}

/** The parts of its process that some code may use, such as `Ports<'cache' | 'clock'>`. */
export type Ports<Name extends keyof AllPorts> = Pick<AllPorts, Name>;
