import type { Environment, Tasks } from '@flotilla/base';
import type { Objects } from '@flotilla/store';
import type { Cache } from './cache/cache.ts';
import type { Logger } from './log.ts';
import type { Metrics } from './metrics.ts';

/** The ports that the controllers' machinery is itself built on. */
export interface CorePorts extends Environment {
  readonly log: Logger;
  readonly tasks: Tasks;
  readonly metrics: Metrics;
  readonly cache: Cache;
  /** Reads and writes the store itself. A service that only runs controllers has no need of it. */
  readonly objects: Objects;
}
