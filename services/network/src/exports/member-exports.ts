import { backoff, pause, Scope } from '@flotilla/base';
import { own } from '@flotilla/base/json';
import { Channel } from '@flotilla/controller';
import { agentOf, type Cluster } from '@flotilla/kinds/cluster';
import { ServiceExport } from '@flotilla/kinds/service-export';
import { Mark } from '@flotilla/kinds/work';
import { isTerminating, keyOf, type KubeObject, uidOf } from '@flotilla/kube';
import { pathOf } from '@flotilla/kube-client';
import { dnsLabel } from '@flotilla/kube/schema';
import type { MemberWatches } from '@flotilla/members';
import type { Ports } from '@flotilla/runtime';

/** With more of its own, a member's list is not believed. */
const MAX_EXPORTS = 1000;
const MAX_LIST_RETRY_MS = 10_000;

/** A delivered export goes by its Work, which says sooner that it is to go, and also while the member is down. */
function ownServiceOf(object: KubeObject): string | undefined {
  const { namespace = '', name, labels } = object.metadata;
  const isOwn = own(labels, Mark.managed) === undefined && !isTerminating(object);
  return isOwn && !dnsLabel(namespace) && !dnsLabel(name) ? keyOf({ namespace, name }) : undefined;
}

interface Followed {
  readonly id: string;
  readonly scope: Scope;
  readonly services: Set<string>;
  isListed: boolean;
}

/** The exports that were made on members, and not sent there. */
export class MemberExports {
  /** Without a service, any of the cluster's may have changed. */
  readonly changes = new Channel<{ cluster: string; service?: string }>('member-exports');
  readonly #followed = new Map<string, Followed>();

  constructor(
    private readonly ports: Ports<'clock' | 'tasks' | 'log'>,
    private readonly watches: MemberWatches,
  ) {}

  get clusters(): string[] {
    return [...this.#followed.keys()];
  }

  /** The keys of the services, as last seen. Nothing while they are not known. */
  on(cluster: string): ReadonlySet<string> | undefined {
    const followed = this.#followed.get(cluster);
    return followed?.isListed ? followed.services : undefined;
  }

  follow(cluster: Cluster): void {
    const [{ name }, namespaces] = [cluster.metadata, agentOf(cluster)?.namespaces];
    const id = `${uidOf(cluster)}/${namespaces?.join() ?? ''}`;
    if (this.#followed.get(name)?.id === id) return;
    this.#followed.get(name)?.scope.end();
    const followed = { id, scope: new Scope(this.ports.tasks.signal), services: new Set<string>(), isListed: false };
    this.#followed.set(name, followed);
    this.ports.tasks.spawn(this.#list(name, namespaces ?? [undefined], followed));
  }

  forget(cluster: string): void {
    this.#followed.get(cluster)?.scope.end();
    this.#followed.delete(cluster);
    this.changes.emit({ cluster });
  }

  followNone(): void {
    for (const cluster of this.clusters) this.forget(cluster);
  }

  async #list(cluster: string, namespaces: readonly (string | undefined)[], followed: Followed): Promise<void> {
    const { scope, services } = followed;
    const onChange = (before: string | undefined, after: string | undefined) => {
      if (scope.ended() || before === after) return;
      if (before) services.delete(before);
      if (after) services.add(after);
      if (services.size > MAX_EXPORTS) this.#giveUp(cluster, followed);
      else if (followed.isListed) this.changes.emit({ cluster, service: before ?? after });
    };
    const informers = namespaces.map((namespace) =>
      this.watches(
        cluster,
        { path: pathOf(ServiceExport, { namespace }), reduce: ownServiceOf, onChange },
        scope.signal,
      ),
    );
    for (let failures = 1; !scope.ended(); failures++) {
      await Promise.allSettled(informers.map((informer) => informer.read(scope.signal)));
      followed.isListed = !scope.ended() && informers.every(({ isListed }) => isListed);
      if (followed.isListed) {
        this.changes.emit({ cluster });
        return;
      }
      await pause(this.ports.clock, backoff(failures, MAX_LIST_RETRY_MS), scope.signal);
    }
  }

  /** What has been collected for its own exports goes on being collected. */
  #giveUp(cluster: string, followed: Followed): void {
    followed.scope.end();
    followed.services.clear();
    followed.isListed = false;
    this.ports.log.warn({ cluster }, `it has over ${MAX_EXPORTS} ServiceExports of its own, so no more are followed`);
  }
}
