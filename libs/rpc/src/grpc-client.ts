import { createSecureContext } from 'node:tls';
import { INTERNAL_NAME } from '@flotilla/auth';
import { trusting } from '@flotilla/base';
import { Client, credentials, Metadata } from '@grpc/grpc-js';
import { CALL_ID_HEADER, FORWARDED_HEADER, fromGrpcError, SHARED_OPTIONS } from './grpc-wire.ts';
import type { CallOptions, Method, RpcClient } from './transport.ts';

const DEADLINE_MS = 20_000;

const CHANNEL_OPTIONS = {
  ...SHARED_OPTIONS,
  // The CA signs for no one but Flotilla, so the name that a replica is reached by does not matter.
  'grpc.ssl_target_name_override': INTERNAL_NAME,
  'grpc.default_authority': INTERNAL_NAME,
  'grpc.enable_http_proxy': 0,
  'grpc.initial_reconnect_backoff_ms': 100,
  'grpc.max_reconnect_backoff_ms': 2000,
  // Calls to a replica that hangs then end with its lease, and not at their deadline.
  'grpc.keepalive_time_ms': 2000,
  'grpc.keepalive_timeout_ms': 6000,
};

export class GrpcClient implements RpcClient {
  readonly #channels = new Map<string, Client>();

  constructor(
    private readonly ca: string,
    private readonly token: string,
  ) {}

  call<Request, Response>(
    address: string,
    { path, requestSerialize, responseDeserialize }: Method<Request, Response>,
    request: Request,
    { signal, id, forwarded }: CallOptions,
  ): Promise<Response> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const metadata = new Metadata();
      metadata.set('authorization', `Bearer ${this.token}`);
      if (id) metadata.set(CALL_ID_HEADER, id);
      if (forwarded) metadata.set(FORWARDED_HEADER, 'true');
      const cancel = () => call.cancel();
      const call = this.#channel(address).makeUnaryRequest(
        path,
        requestSerialize,
        responseDeserialize,
        request,
        metadata,
        { deadline: Date.now() + DEADLINE_MS },
        (error, response) => {
          signal.removeEventListener('abort', cancel);
          if (error) reject(fromGrpcError(error));
          else resolve(response as Response);
        },
      );
      signal.addEventListener('abort', cancel);
    });
  }

  close(): void {
    for (const channel of this.#channels.values()) channel.close();
  }

  #channel(address: string): Client {
    const channel =
      this.#channels.get(address) ??
      new Client(address, credentials.createFromSecureContext(createSecureContext(trusting(this.ca))), CHANNEL_OPTIONS);
    this.#channels.set(address, channel);
    return channel;
  }
}
