import { Informer, type InformerSpec } from '@flotilla/kube-client';
import type { Ports } from '@flotilla/runtime';
import type { MemberClients } from './clients.ts';

/** Follows a collection on the cluster of this name until the signal. Others may be given the same objects, so change none. */
export type MemberWatches = <T>(cluster: string, spec: InformerSpec<T>, signal: AbortSignal) => Informer<T>;

export const memberWatches =
  ({ clock, tasks }: Ports<'clock' | 'tasks'>, clients: MemberClients): MemberWatches =>
  (cluster, spec, signal) => {
    const informer = new Informer(clients(cluster), clock, spec);
    tasks.spawn(informer.run(AbortSignal.any([signal, tasks.signal])));
    return informer;
  };
