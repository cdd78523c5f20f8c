import { GrpcChannel } from './grpc-channel.ts';
import { CALL_ID_HEADER, FORWARDED_HEADER } from './grpc-wire.ts';
import type { Method } from './methods.ts';
import type { CallOptions, RpcClient, StreamClient } from './transport.ts';

const CHANNEL_OPTIONS = {
  'grpc.initial_reconnect_backoff_ms': 100,
  'grpc.max_reconnect_backoff_ms': 2000,
  // Calls to a replica that hangs then end with its lease, and not at their deadline.
  'grpc.keepalive_time_ms': 2000,
  'grpc.keepalive_timeout_ms': 6000,
};

/** Calls other services, with the services' own token. */
export class GrpcClient implements RpcClient, StreamClient {
  readonly #channels = new Map<string, GrpcChannel>();
  /** They are kept for the calls that are under way, and grpc-js disconnects them once they are idle. */
  readonly #replaced: GrpcChannel[] = [];
  readonly #headers: Record<string, string>;

  constructor(
    private ca: string,
    token: string,
  ) {
    this.#headers = { authorization: `Bearer ${token}` };
  }

  call<Request, Response>(
    address: string,
    method: Method<Request, Response>,
    request: Request,
    { signal, id, forwarded }: CallOptions,
  ): Promise<Response> {
    const headers = {
      ...this.#headers,
      ...(id && { [CALL_ID_HEADER]: id }),
      ...(forwarded && { [FORWARDED_HEADER]: 'true' }),
    };
    return this.#channel(address).call(method, request, { signal, headers });
  }

  stream<Request, Response>(
    address: string,
    method: Method<Request, Response>,
    requests: AsyncIterable<Request>,
    signal: AbortSignal,
  ): AsyncIterable<Response> {
    return this.#channel(address).stream(method, requests, { signal, headers: this.#headers });
  }

  /** For the calls from now on. */
  trust(ca: string): void {
    this.ca = ca;
    this.#replaced.push(...this.#channels.values());
    this.#channels.clear();
  }

  close(): void {
    for (const channel of [...this.#channels.values(), ...this.#replaced]) channel.close();
  }

  #channel(address: string): GrpcChannel {
    const channel = this.#channels.get(address) ?? new GrpcChannel(address, { ca: this.ca }, CHANNEL_OPTIONS);
    this.#channels.set(address, channel);
    return channel;
  }
}
