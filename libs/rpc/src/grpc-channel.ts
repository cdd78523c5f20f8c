// The calling end of gRPC, as promises and iterables whose errors are FlotillaErrors.
import { once } from 'node:events';
import { createSecureContext } from 'node:tls';
import { INTERNAL_NAME, Scope, trusting } from '@flotilla/base';
import {
  type ChannelOptions,
  Client,
  type ClientDuplexStream,
  credentials,
  Metadata,
  type ServiceError,
} from '@grpc/grpc-js';
import { fromGrpcError, SHARED_OPTIONS } from './grpc-wire.ts';
import type { Method } from './methods.ts';

const DEADLINE_MS = 20_000;

/** In PEM. */
export interface ChannelTls {
  readonly ca: string;
  readonly cert?: string;
  readonly key?: string;
}

interface Sending {
  readonly signal: AbortSignal;
  readonly headers?: Record<string, string>;
}

async function writeAll<Request>(
  call: ClientDuplexStream<Request, unknown>,
  requests: AsyncIterable<Request>,
  signal: AbortSignal,
): Promise<void> {
  for await (const request of requests) {
    signal.throwIfAborted();
    if (!call.write(request)) await once(call, 'drain', { signal });
  }
  call.end();
}

export class GrpcChannel {
  readonly #client: Client;

  constructor(address: string, { ca, cert, key }: ChannelTls, options: ChannelOptions) {
    const context = createSecureContext({ ...trusting(ca), cert, key });
    this.#client = new Client(address, credentials.createFromSecureContext(context), {
      ...SHARED_OPTIONS,
      // The CA signs for no one but Flotilla, so the name that a replica is reached by does not matter.
      'grpc.ssl_target_name_override': INTERNAL_NAME,
      'grpc.default_authority': INTERNAL_NAME,
      'grpc.enable_http_proxy': 0,
      ...options,
    });
  }

  call<Request, Response>(
    { path, requestSerialize, responseDeserialize }: Method<Request, Response>,
    request: Request,
    { signal, headers = {} }: Sending,
  ): Promise<Response> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const cancel = () => call.cancel();
      const call = this.#client.makeUnaryRequest(
        path,
        requestSerialize,
        responseDeserialize,
        request,
        Metadata.fromHttp2Headers(headers),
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

  /** The call is cancelled when its responses are no longer read. */
  async *stream<Request, Response>(
    { path, requestSerialize, responseDeserialize }: Method<Request, Response>,
    requests: AsyncIterable<Request>,
    { signal, headers = {} }: Sending,
  ): AsyncIterable<Response> {
    signal.throwIfAborted();
    const scope = new Scope(signal);
    const metadata = Metadata.fromHttp2Headers(headers);
    const call = this.#client.makeBidiStreamRequest(path, requestSerialize, responseDeserialize, metadata);
    // A cancelled call has an error too, and by then nothing else listens for it.
    call.on('error', () => undefined);
    scope.signal.addEventListener('abort', () => call.cancel());
    writeAll(call, requests, scope.signal).catch(scope.end);
    try {
      yield* call as AsyncIterable<Response>;
    } catch (error) {
      throw fromGrpcError(error as ServiceError);
    } finally {
      scope.end();
    }
  }

  close(): void {
    this.#client.close();
  }
}
