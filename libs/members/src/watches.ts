import { Scope } from '@flotilla/base';
import { Informer, type InformerSpec, type SharedWatches } from '@flotilla/kube-client';
import type { Ports } from '@flotilla/runtime';
import type { MemberClients } from './clients.ts';

/** Follows a collection on the cluster of this name until the signal. Others may be given the same objects, so change none. */
export type MemberWatches = <T>(cluster: string, spec: InformerSpec<T>, signal: AbortSignal) => Informer<T>;

export const memberWatches =
  ({ clock, tasks }: Ports<'clock' | 'tasks'>, clients: MemberClients, shared?: SharedWatches): MemberWatches =>
  (cluster, spec, signal) => {
    const [informer, scope] = [
      new Informer(clients(cluster), clock, spec, shared?.on(cluster)),
      new Scope(tasks.signal),
    ];
    if (signal.aborted) scope.end();
    signal.addEventListener('abort', scope.end, { signal: scope.signal });
    tasks.spawn(informer.run(scope.signal));
    return informer;
  };
