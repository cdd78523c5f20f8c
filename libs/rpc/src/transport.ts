import type { Caller } from '@flotilla/auth';
import type { MethodDefinition } from '@grpc/grpc-js';

export type Method<Request, Response> = MethodDefinition<Request, Response>;

export interface Call {
  readonly caller: Caller;
  /** Aborts when the caller gives up or its deadline passes. */
  readonly signal: AbortSignal;
  /** Set when another replica has passed the call on, so that it is not passed on again. */
  readonly forwarded: boolean;
}

export type Handler<Request, Response> = (request: Request, call: Call) => Promise<Response>;

/** Where a service offers its RPCs. */
export interface RpcHost {
  /** How other replicas reach it. */
  readonly address: string;
  handle<Request, Response>(method: Method<Request, Response>, handler: Handler<Request, Response>): void;
}

/** How a service calls another. Errors arrive as FlotillaErrors. */
export interface RpcClient {
  call<Request, Response>(
    address: string,
    method: Method<Request, Response>,
    request: Request,
    options: { readonly signal: AbortSignal; readonly forwarded?: boolean },
  ): Promise<Response>;
}
