import { Scope } from '@flotilla/base';
import { Channel } from '@flotilla/controller';
import { agentOf, type Cluster } from '@flotilla/kinds/cluster';
import { parseKey, uidOf } from '@flotilla/kube';
import type { MemberWatches } from '@flotilla/members';
import type { Ports } from '@flotilla/runtime';
import { type Listing, SliceWatch } from './slice-watch.ts';

/** One watch of slices on each member that provides a service, and none on the others. */
export class MemberSlices {
  /** By the service's key. */
  readonly changes = new Channel<{ key: string }>('member-slices');
  readonly #open = new Map<string, { watch: SliceWatch; scope: Scope }>();
  /** By service, and then by cluster. */
  readonly #followed = new Map<string, ReadonlyMap<string, string>>();

  constructor(
    private readonly ports: Ports<'clock' | 'tasks'>,
    private readonly watches: MemberWatches,
  ) {}

  get size(): number {
    return this.#open.size;
  }

  /** Follows the service on these clusters, and no longer on any other. */
  follow(service: string, clusters: readonly Cluster[]): void {
    const ids = new Map(clusters.map((cluster) => [cluster.metadata.name, this.#join(service, cluster)]));
    for (const [cluster, id] of this.#followed.get(service) ?? []) {
      if (ids.get(cluster) !== id) this.#leave(service, id);
    }
    if (ids.size > 0) this.#followed.set(service, ids);
    else this.#followed.delete(service);
  }

  followNone(): void {
    for (const service of [...this.#followed.keys()]) this.follow(service, []);
  }

  read(service: string, cluster: string): Listing {
    return this.#open.get(this.#followed.get(service)?.get(cluster) ?? '')?.watch.read(service) ?? {};
  }

  #join(service: string, cluster: Cluster): string {
    const { clock, tasks } = this.ports;
    const namespace = agentOf(cluster)?.namespaces && parseKey(service).namespace;
    const id = `${uidOf(cluster)}/${namespace ?? ''}`;
    if (!this.#open.has(id)) {
      const watch = new SliceWatch({ cluster: cluster.metadata.name, namespace }, (key) => this.changes.emit({ key }));
      const scope = new Scope(tasks.signal);
      this.#open.set(id, { watch, scope });
      tasks.spawn(watch.run(this.watches, clock, scope.signal));
    }
    const services = this.#open.get(id)?.watch.services;
    // A watch that is open for another service may have nothing more to say, and others wait for its answer.
    if (services?.size && !services.has(service)) this.changes.emit({ key: service });
    services?.add(service);
    return id;
  }

  #leave(service: string, id: string): void {
    const open = this.#open.get(id);
    open?.watch.services.delete(service);
    if (open?.watch.services.size !== 0) return;
    open.scope.end();
    this.#open.delete(id);
  }
}
