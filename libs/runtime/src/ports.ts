import type { CorePorts } from './core-ports.ts';
import type { Manager } from './manager.ts';
import type { ShardingOptions } from './sharding.ts';

interface AllPorts extends CorePorts {
  readonly controllers: { start(service: string, options: ShardingOptions): Promise<Manager> };
  readonly whyNotReady: () => Promise<string | undefined>;
}

/** The parts of its process that some code may use, such as `Ports<'cache' | 'clock'>`. */
export type Ports<Name extends keyof AllPorts> = Pick<AllPorts, Name>;
