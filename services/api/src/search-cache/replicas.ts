import { withTimeout } from '@flotilla/base';
import type { Method, RpcClient } from '@flotilla/rpc';
import { type Ports, replicasOf } from '@flotilla/runtime';

const RPC_TIMEOUT_MS = 5000;

/** Calls every live replica of the search service. One that does not answer in time has no reply. */
export type AskSearch = <Request, Response>(
  method: Method<Request, Response>,
  request: Request,
  signal?: AbortSignal,
) => Promise<(Response | undefined)[]>;

export const searchReplicas =
  ({ clock, log, objects, tasks }: Ports<'clock' | 'log' | 'objects' | 'tasks'>, rpc: RpcClient): AskSearch =>
  async (method, request, parent = tasks.signal) => {
    const replicas = replicasOf('search', await objects.store.leases());
    const ask = (address: string, signal: AbortSignal) =>
      rpc.call(address, method, request, { signal }).catch((err: unknown) => {
        log.debug({ address, err }, 'a replica of the search service did not answer');
        return undefined;
      });
    return withTimeout(clock, RPC_TIMEOUT_MS, parent, (signal) =>
      Promise.all(replicas.map(({ address = '' }) => ask(address, signal))),
    );
  };
