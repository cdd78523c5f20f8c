import type { Action, Caller, RequestCredentials } from '@flotilla/auth';
import type { Method } from './methods.ts';

export interface Call {
  /** The caller's `x-request-id`, or a new one. It is on every line logged for the call, here and downstream. */
  readonly id: string;
  readonly caller: Caller;
  /** Throws unless the caller may also do this. */
  readonly require: (...actions: Action[]) => void;
  /** Aborts when the caller gives up or its deadline passes. */
  readonly signal: AbortSignal;
  /** Resolves once the call holds nothing more. For a caller that does not read, that is long after its end. */
  readonly closed?: Promise<void>;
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

/** For a method whose callers are not users. It runs before any message is read, and takes the place of RBAC too. */
export type Authenticate = (credentials: RequestCredentials) => Promise<Caller>;

/** Where a service offers its RPCs. */
export interface RpcHost {
  /** How other replicas reach it. */
  readonly address: string;
  handle<Request, Response>(
    method: Method<Request, Response>,
    handler: Handler<Request, Response>,
    authenticate?: Authenticate,
  ): void;
  handleStream<Request, Response>(
    method: Method<Request, Response>,
    handler: StreamHandler<Request, Response>,
    authenticate?: Authenticate,
  ): void;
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

export interface StreamClient {
  stream<Request, Response>(
    address: string,
    method: Method<Request, Response>,
    requests: AsyncIterable<Request>,
    signal: AbortSignal,
  ): AsyncIterable<Response>;
}
