import { hostname } from 'node:os';
import { promisify } from 'node:util';
import { ANONYMOUS, type Audit, type Caller, type Gate, type ServerTls } from '@flotilla/auth';
import { Scope } from '@flotilla/base';
import { type Address, formatAddress, isWildcard, listening, type Runtime } from '@flotilla/runtime';
import * as grpc from '@grpc/grpc-js';
import { ReflectionService } from '@grpc/reflection';
import { HealthImplementation } from 'grpc-health-check';
import { answerStream, answerUnary } from './grpc-calls.ts';
import { SHARED_OPTIONS, toGrpcStatus } from './grpc-wire.ts';
import { methodsOf, reflectedFiles, type ServiceName } from './methods.ts';
import type { RpcHost } from './transport.ts';

const HEALTH_INTERVAL = 2000;
const MAX_STREAMS_PER_CONNECTION = 1000;
const SHUTDOWN_GRACE = 2000;

export interface GrpcOptions {
  readonly address: Address;
  /** HOST:PORT by which other replicas reach this one, if not `address`. */
  readonly advertise?: string;
  readonly tls: ServerTls;
  readonly audit: Audit;
  readonly gate: Gate;
  readonly services: readonly ServiceName[];
}

const HEALTH = '/grpc.health.v1.Health/';

/** Finds out who is calling before any message is read. Only health needs no credential. */
const guard =
  (
    { gate, audit }: Pick<GrpcOptions, 'gate' | 'audit'>,
    callers: WeakMap<grpc.Metadata, Caller>,
  ): grpc.ServerInterceptor =>
  ({ path }, call) =>
    new grpc.ServerInterceptingCall(call, {
      start: (next) =>
        next({
          onReceiveMetadata(metadata, proceed) {
            const header = (name: string) => metadata.get(name).map(String);
            const identified = path.startsWith(HEALTH)
              ? Promise.resolve(ANONYMOUS)
              : gate.identify({ header, certificate: call.getAuthContext().sslPeerCertificate }, (caller, action) =>
                  audit({ caller, action, uri: path, source: call.getPeer(), outcome: 'PERMISSION_DENIED' }),
                );
            identified.then(
              (caller) => {
                callers.set(metadata, caller);
                proceed(metadata);
              },
              (error: unknown) => call.sendStatus(toGrpcStatus(error)),
            );
          },
        }),
    });

/** Unlike grpc-js's own, these take a client certificate without requiring one, and follow renewals. */
class RenewingCredentials extends grpc.ServerCredentials {
  constructor(tls: ServerTls) {
    super(tls.options, tls.context);
    tls.onChange((context) => this.updateSecureContextOptions(context));
  }

  _equals(other: grpc.ServerCredentials): boolean {
    return this === other;
  }
}

function addHealth(runtime: Runtime, server: grpc.Server, services: readonly string[], isHandled: () => boolean) {
  const health = new HealthImplementation();
  const update = async () => {
    const status = isHandled() && !(await runtime.whyNotReady()) ? 'SERVING' : 'NOT_SERVING';
    for (const name of ['', ...services]) health.setStatus(name, status);
  };
  health.addToServer(server);
  runtime.every(HEALTH_INTERVAL, update);
  return update;
}

/** Listens over TLS. A method answers UNAVAILABLE until its service has started and handles it. */
export async function serveGrpc(runtime: Runtime, options: GrpcOptions): Promise<RpcHost> {
  const { address, tls, gate, audit, services } = options;
  const callers = new WeakMap<grpc.Metadata, Caller>();
  const handlers = new Map<string, unknown>();
  const methods = services.flatMap((service) => Object.values(methodsOf(service)));
  const server = new grpc.Server({
    ...SHARED_OPTIONS,
    'grpc.max_concurrent_streams': MAX_STREAMS_PER_CONNECTION,
    interceptors: [guard(options, callers)],
  });

  const closing = new Scope(runtime.signal);
  for (const method of methods) {
    const { path, responseSerialize, requestDeserialize, responseStream } = method;
    const answering = { runtime, gate, audit, callers, closing: closing.signal, handler: () => handlers.get(path) };
    const answer = responseStream ? answerStream(answering) : answerUnary(answering);
    // On the wire, a call that takes one request is a stream of one.
    server.register(path, answer, responseSerialize, requestDeserialize, responseStream ? 'bidi' : 'unary');
  }
  const updateHealth = addHealth(runtime, server, services, () => handlers.size === methods.length);
  new ReflectionService(reflectedFiles(), { services: [...services, 'grpc.health.v1.Health'] }).addToServer(server);

  // A failure to bind is reported once, by the error below.
  grpc.setLogVerbosity(grpc.logVerbosity.NONE);
  const bind = promisify(server.bindAsync.bind(server));
  const port = await listening(address, bind(formatAddress(address), new RenewingCredentials(tls)));
  runtime.closeOnStop(async () => {
    closing.end();
    const cancel = runtime.clock.after(SHUTDOWN_GRACE, () => server.forceShutdown());
    await new Promise((resolve) => server.tryShutdown(resolve));
    cancel();
  });

  const handle = ({ path }: { path: string }, handler: unknown) => {
    handlers.set(path, handler);
    runtime.spawn(updateHealth());
  };
  const host = isWildcard(address) ? hostname() : address.host;
  return { address: options.advertise ?? formatAddress({ host, port }), handle, handleStream: handle };
}
