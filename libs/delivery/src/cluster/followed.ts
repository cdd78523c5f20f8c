import { FlotillaError } from '@flotilla/base';
import { keyOf, type ObjectName } from '@flotilla/kube';
import type { Informer, Staleness } from '@flotilla/kube-client';

/** The objects of one kind, by one informer for the whole cluster, or one for each of some namespaces. */
export class Followed<T> {
  constructor(private readonly informers: ReadonlyMap<string | undefined, Informer<T>>) {}

  /** At least those of this namespace. */
  async read(namespace: string | undefined, signal: AbortSignal): Promise<ReadonlyMap<string, T>> {
    const informer = this.#informerFor(namespace);
    if (!informer) throw new FlotillaError('Forbidden', `namespace "${namespace ?? ''}" is not followed`);
    return informer.read(signal);
  }

  /** Waits for every informer's list, and gives the first that is stale. It throws if one could not list. */
  async listed(signal: AbortSignal): Promise<Staleness | undefined> {
    const informers = [...this.informers.values()];
    const lists = await Promise.allSettled(informers.map((informer) => informer.read(signal)));
    for (const list of lists) if (list.status === 'rejected') throw list.reason;
    return informers.find(({ staleness }) => staleness)?.staleness;
  }

  /** False while the objects of this namespace are followed, and have yet to be listed. */
  isKnown(namespace: string): boolean {
    return this.#informerFor(namespace)?.isListed ?? true;
  }

  has(name: ObjectName): boolean {
    return this.#informerFor(name.namespace)?.has(keyOf(name)) ?? false;
  }

  stalenessIn(namespace: string | undefined): Staleness | undefined {
    return this.#informerFor(namespace)?.staleness;
  }

  #informerFor(namespace: string | undefined): Informer<T> | undefined {
    return this.informers.get(undefined) ?? this.informers.get(namespace);
  }
}
