import { type Controller, TimeSlice } from '@flotilla/controller';
import type { Lease } from '@flotilla/store';
import type { CorePorts } from './core-ports.ts';
import { EventRecorder } from './events.ts';
import { Manager, type ManagerPorts } from './manager.ts';
import type { ProcessIdentity } from './replicas.ts';
import { Sharding, type ShardingOptions } from './sharding.ts';

/** The managers of one process. Their controllers share its event loop and one recorder of events. */
export class Managers {
  readonly #managers: Manager[] = [];
  readonly #ports: ManagerPorts;
  /** As of the last renewal of any in this process. */
  leases: readonly Lease[] = [];

  constructor(
    ports: CorePorts,
    private readonly identity: ProcessIdentity,
  ) {
    const { clock, newUid, log, tasks, metrics, cache, objects } = ports;
    const [timeSlice, events] = [new TimeSlice(clock), new EventRecorder(ports)];
    this.#ports = { clock, newUid, log, tasks, metrics, cache, objects, timeSlice, events };
  }

  get all(): Controller[] {
    return this.#managers.flatMap(({ controllers }) => [...controllers]);
  }

  /** The services that do no work here, because their last renewal of leases is too old. */
  get lapsed(): string[] {
    return this.#managers.flatMap(({ sharding }) => (sharding.isCurrent ? [] : sharding.service));
  }

  /** Joins the service's replicas, and takes a share of its keys. */
  async start(service: string, options: ShardingOptions): Promise<Manager> {
    const sharding = new Sharding(this.#ports, service, { ...options, ...this.identity });
    const manager = new Manager(this.#ports, sharding);
    sharding.changes.subscribe(({ leases }) => (this.leases = leases));
    await sharding.start();
    this.#managers.push(manager);
    return manager;
  }
}
