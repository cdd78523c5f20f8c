import type { Action, Caller } from '@flotilla/auth';
import type { MethodDefinition } from '@grpc/grpc-js';

export type Method<Request, Response> = MethodDefinition<Request, Response>;

export interface Call {
  /** The caller's `x-request-id`, or a new one. It is on every line logged for the call, here and downstream. */
  readonly id: string;
  readonly caller: Caller;
  /** Throws unless the caller may also do this. */
  readonly require: (...actions: Action[]) => void;
  /** Aborts when the caller gives up or its deadline passes. */
  readonly signal: AbortSignal;
  /** Set when another replica has passed the call on, so that it is not passed on again. */
  readonly forwarded: boolean;
}

export type Handler<Request, Response> = (request: Request, call: Call) => Promise<Response>;

/** For an RPC that streams its responses. If it takes one request, `requests` has just that one. */
export type StreamHandler<Request, Response> = (
  requests: AsyncIterable<Request>,
  call: Call,
) => AsyncIterable<Response>;

export interface CallOptions {
  readonly signal: AbortSignal;
  /** The id of the call on whose behalf this one is made. */
  readonly id?: string;
  readonly forwarded?: boolean;
}

/** Where a service offers its RPCs. */
export interface RpcHost {
  /** How other replicas reach it. */
  readonly address: string;
  handle<Request, Response>(method: Method<Request, Response>, handler: Handler<Request, Response>): void;
  handleStream<Request, Response>(method: Method<Request, Response>, handler: StreamHandler<Request, Response>): void;
}

/** How a service calls another. Errors arrive as FlotillaErrors. */
export interface RpcClient {
  call<Request, Response>(
    address: string,
    method: Method<Request, Response>,
    request: Request,
    options: CallOptions,
  ): Promise<Response>;
}
