import { FlotillaError } from '@flotilla/base';
import type { Method } from './methods.ts';
import type { CallOptions, Handler, RpcClient, RpcHost, StreamClient } from './transport.ts';

const caller = { name: 'flotilla:service', groups: [], isService: true };

/** RPCs with no network, for tests and offline tools. Messages are still encoded, so they arrive as they would by gRPC. */
export class InProcessRpc implements RpcClient, StreamClient {
  readonly #handlers = new Map<string, unknown>();

  host(address: string): RpcHost {
    const handle = ({ path }: { path: string }, handler: unknown) => void this.#handlers.set(address + path, handler);
    return { address, handle, handleStream: handle };
  }

  async call<Request, Response>(
    address: string,
    method: Method<Request, Response>,
    request: Request,
    { signal, id = '', forwarded = false }: CallOptions,
  ): Promise<Response> {
    const handler = this.#handlers.get(address + method.path) as Handler<Request, Response> | undefined;
    if (!handler) throw new FlotillaError('ServiceUnavailable', `nothing serves ${method.path} at ${address}`);
    const received = method.requestDeserialize(method.requestSerialize(request));
    return method.responseDeserialize(
      method.responseSerialize(await handler(received, { id, caller, require: () => undefined, signal, forwarded })),
    );
  }

  /** Only the tunnels to agents stream, and nothing that uses this opens one. */
  stream(address: string): never {
    throw new FlotillaError('ServiceUnavailable', `nothing serves a stream at ${address}`);
  }
}
