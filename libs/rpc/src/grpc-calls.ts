// The life of one call on the gRPC server: its id, its cancellation, its status, its log line and its count.
import type { Readable } from 'node:stream';
import type { Audit, Authorizer, Caller } from '@flotilla/auth';
import { Notifier, Scope } from '@flotilla/base';
import { drained, type Ports } from '@flotilla/runtime';
import {
  type handleBidiStreamingCall,
  type handleUnaryCall,
  Metadata,
  type ServerDuplexStream,
  type ServerUnaryCall,
  status,
} from '@grpc/grpc-js';
import { CallAccess } from './call-access.ts';
import { CALL_ID_HEADER, FORWARDED_HEADER, toGrpcStatus } from './grpc-wire.ts';
import type { Authenticate, Call, Handler, StreamHandler } from './transport.ts';

const USABLE_ID = /^[!-~]{1,128}$/;

export type GrpcPorts = Ports<'clock' | 'newUid' | 'tasks' | 'log' | 'metrics' | 'whyNotReady'>;

export interface Offer {
  readonly handler: unknown;
  readonly authenticate?: Authenticate;
}

interface Answering {
  readonly ports: GrpcPorts;
  readonly authorizer: Authorizer;
  readonly audit: Audit;
  readonly callers: WeakMap<Metadata, Caller>;
  /** Ends the streams, which would otherwise hold a shutdown up. */
  readonly closing: AbortSignal;
  /** No call is let in until there is one. */
  readonly offer: () => Offer;
}

type Incoming = ServerUnaryCall<object, object> | ServerDuplexStream<object, object>;
type Failure = ReturnType<typeof toGrpcStatus>;

/** The caller's address without its port, for the audit log. */
export const sourceOf = (call: { getPeer(): string }): string => call.getPeer().replace(/:\d+$/, '');

function interruptionOf(incoming: Incoming): Failure {
  if (Number(incoming.getDeadline()) <= Date.now()) {
    return { code: status.DEADLINE_EXCEEDED, details: 'the deadline has passed' };
  }
  return incoming.cancelled
    ? { code: status.CANCELLED, details: 'the caller has gone' }
    : { code: status.UNAVAILABLE, details: 'the service is stopping' };
}

async function supervise(
  answering: Answering,
  incoming: Incoming,
  until: AbortSignal,
  work: (handler: unknown, call: Call, access: CallAccess) => Promise<void>,
): Promise<Failure | undefined> {
  const { ports, callers } = answering;
  const { handler, authenticate } = answering.offer();
  const { metadata } = incoming;
  const given = metadata
    .get(CALL_ID_HEADER)
    .map(String)
    .find((id) => USABLE_ID.test(id));
  const [id, method, startedAt] = [given ?? ports.newUid(), incoming.getPath(), ports.clock.now()];
  const caller = callers.get(metadata) as Caller;
  const log = ports.log.child({ callId: id, method, caller: caller.name });
  const access = new CallAccess(answering, caller, method, sourceOf(incoming), authenticate !== undefined);
  const scope = new Scope(until);
  // grpc-js says 'cancelled' however a call closes.
  const closed = new Promise<void>((resolve) => incoming.once('cancelled', resolve));
  incoming.once('cancelled', scope.end);
  incoming.sendMetadata(Metadata.fromHttp2Headers({ [CALL_ID_HEADER]: id }));

  let failure: Failure | undefined;
  try {
    await work(
      handler,
      {
        id,
        caller,
        require: access.require,
        closed,
        signal: scope.signal,
        forwarded: metadata.get(FORWARDED_HEADER).length > 0,
      },
      access,
    );
  } catch (err) {
    failure = scope.ended() ? interruptionOf(incoming) : toGrpcStatus(err);
    if (failure.code === status.INTERNAL) log.error({ err }, 'RPC failed');
  }
  scope.end();

  const code = status[failure?.code ?? status.OK];
  access.ended(code);
  ports.metrics.rpcs.inc({ method, code });
  // The controllers' own questions are too many to be of interest.
  log[caller.isService && !given ? 'debug' : 'info']({ code, ms: ports.clock.now() - startedAt }, 'RPC ended');
  return failure;
}

export const answerUnary =
  (answering: Answering): handleUnaryCall<object, object> =>
  (incoming, respond) => {
    const { ports } = answering;
    const ended = supervise(answering, incoming, ports.tasks.signal, async (handler, call, access) => {
      respond(null, await (handler as Handler<object, object>)(access.admit(incoming.request), call));
    });
    ports.tasks.spawn(ended.then((failure) => failure && respond(failure)));
  };

export const answerStream =
  (answering: Answering): handleBidiStreamingCall<object, object> =>
  (stream) => {
    const ended = supervise(answering, stream, answering.closing, async (handler, call, access) => {
      const [{ signal }, { ports }] = [call, answering];
      for await (const response of (handler as StreamHandler<object, object>)(arrivals(stream, access, signal), call)) {
        access.answered();
        if (!stream.write(response)) await drained(stream, ports.clock, signal);
      }
    });
    // grpc-js sends the status of an 'error' event after the responses that are still queued.
    answering.ports.tasks.spawn(
      ended.then((failure) => {
        // What was read ahead would otherwise stay in memory for as long as the caller does not read.
        stream.removeAllListeners('readable').resume();
        if (failure) stream.emit('error', failure);
        else stream.end();
      }),
    );
  };

/** Unlike the stream's own iterator, this can be interrupted, and leaves the other direction open. */
async function* arrivals(stream: Readable, access: CallAccess, signal: AbortSignal): AsyncIterable<object> {
  const activity = new Notifier();
  let events = 0;
  for (const event of ['readable', 'end']) {
    stream.on(event, () => {
      events++;
      activity.notify();
    });
  }
  for (;;) {
    const [request, seen] = [stream.read() as object | null, events];
    if (request) yield access.admit(request);
    else if (stream.readableEnded) return;
    else await activity.until(() => events > seen, signal);
  }
}
