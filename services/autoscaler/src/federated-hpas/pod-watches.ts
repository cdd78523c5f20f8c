import { FlotillaError, Scope } from '@flotilla/base';
import { builtIn } from '@flotilla/kube/built-in';
import { Informer, pathOf } from '@flotilla/kube-client';
import type { MemberClients } from '@flotilla/members';
import type { Ports } from '@flotilla/runtime';
import type { Pod } from './decision/observation.ts';
import { reducePod } from './pods.ts';

interface PodWatch {
  readonly informer: Informer<Pod>;
  readonly scope: Scope;
  cancelExpiry?: () => void;
}

/** Watches pods by cluster and namespace, for as long as they are asked for. Listing them each period would cost far more. */
export class PodWatches {
  readonly #watches = new Map<string, PodWatch>();

  constructor(
    private readonly ports: Ports<'clock' | 'tasks'>,
    private readonly members: MemberClients,
    private readonly idleTimeoutMs: number,
  ) {
    ports.tasks.signal.addEventListener('abort', () => this.#watches.forEach((watch) => watch.cancelExpiry?.()));
  }

  async read(cluster: string, namespace: string, signal: AbortSignal): Promise<Pod[]> {
    const key = `${cluster}/${namespace}`;
    const watch = this.#watches.get(key) ?? this.#start(cluster, namespace);
    this.#watches.set(key, watch);
    watch.cancelExpiry?.();
    watch.cancelExpiry = this.ports.clock.after(this.idleTimeoutMs, () => {
      watch.scope.end();
      this.#watches.delete(key);
    });
    const pods = await watch.informer.read(signal);
    // A pod that the cache has missed would take its load out of the count.
    const { failure, staleness } = watch.informer;
    if (failure) throw failure;
    if (staleness) throw new FlotillaError('ServiceUnavailable', staleness.cause);
    return [...pods.values()];
  }

  #start(cluster: string, namespace: string): PodWatch {
    const { clock, tasks } = this.ports;
    const spec = { path: pathOf(builtIn.Pod, { namespace }), reduce: reducePod };
    const watch = { informer: new Informer(this.members(cluster), clock, spec), scope: new Scope(tasks.signal) };
    tasks.spawn(watch.informer.run(watch.scope.signal));
    return watch;
  }
}
