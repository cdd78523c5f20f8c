import { hostname } from 'node:os';
import { promisify } from 'node:util';
import { ANONYMOUS, type Audit, type Auth, type Caller, type ServerTls } from '@flotilla/auth';
import { Scope } from '@flotilla/base';
import { type Address, formatAddress, isWildcard, listening } from '@flotilla/runtime';
import * as grpc from '@grpc/grpc-js';
import { ReflectionService } from '@grpc/reflection';
import { HealthImplementation } from 'grpc-health-check';
import { answerStream, answerUnary, type GrpcPorts } from './grpc-calls.ts';
import { SHARED_OPTIONS, toGrpcStatus } from './grpc-wire.ts';
import { methodsOf, reflectedFiles, type ServiceName } from './methods.ts';
import type { RpcHost } from './transport.ts';

const HEALTH_INTERVAL_MS = 2000;
const MAX_STREAMS_PER_CONNECTION = 1000;
const SHUTDOWN_GRACE_MS = 2000;

export interface GrpcOptions {
  readonly address: Address;
  /** HOST:PORT by which other replicas reach this one, if not `address`. */
  readonly advertise?: string;
  readonly tls: ServerTls;
  readonly audit: Audit;
  readonly auth: Auth;
  readonly services: readonly ServiceName[];
}

const HEALTH = '/grpc.health.v1.Health/';

/** Finds out who is calling before any message is read. Only health needs no credential. */
const guard =
  (
    { auth, audit }: Pick<GrpcOptions, 'auth' | 'audit'>,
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
              : auth.authenticator.authenticate(
                  { header, certificate: call.getAuthContext().sslPeerCertificate },
                  (caller, action) =>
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

function addHealth(ports: GrpcPorts, server: grpc.Server, services: readonly string[], isHandled: () => boolean) {
  const health = new HealthImplementation();
  const update = async () => {
    const status = isHandled() && !(await ports.whyNotReady()) ? 'SERVING' : 'NOT_SERVING';
    for (const name of ['', ...services]) health.setStatus(name, status);
  };
  health.addToServer(server);
  ports.tasks.every(HEALTH_INTERVAL_MS, update);
  return update;
}

/** Listens over TLS. A method answers UNAVAILABLE until its service has started and handles it. */
export async function serveGrpc(ports: GrpcPorts, options: GrpcOptions): Promise<RpcHost> {
  const { address, tls, auth, audit, services } = options;
  const callers = new WeakMap<grpc.Metadata, Caller>();
  const handlers = new Map<string, unknown>();
  const methods = services.flatMap((service) => Object.values(methodsOf(service)));
  const server = new grpc.Server({
    ...SHARED_OPTIONS,
    'grpc.max_concurrent_streams': MAX_STREAMS_PER_CONNECTION,
    interceptors: [guard(options, callers)],
  });

  const closing = new Scope(ports.tasks.signal);
  for (const method of methods) {
    const { path, responseSerialize, requestDeserialize, responseStream } = method;
    const answering = {
      ports,
      authorizer: auth.authorizer,
      audit,
      callers,
      closing: closing.signal,
      handler: () => handlers.get(path),
    };
    const answer = responseStream ? answerStream(answering) : answerUnary(answering);
    // On the wire, a call that takes one request is a stream of one.
    server.register(path, answer, responseSerialize, requestDeserialize, responseStream ? 'bidi' : 'unary');
  }
  const updateHealth = addHealth(ports, server, services, () => handlers.size === methods.length);
  new ReflectionService(reflectedFiles(), { services: [...services, 'grpc.health.v1.Health'] }).addToServer(server);

  // A failure to bind is reported once, by the error below.
  grpc.setLogVerbosity(grpc.logVerbosity.NONE);
  const bind = promisify(server.bindAsync.bind(server));
  const port = await listening(address, bind(formatAddress(address), new RenewingCredentials(tls)));
  ports.tasks.closeOnStop(async () => {
    closing.end();
    const cancel = ports.clock.after(SHUTDOWN_GRACE_MS, () => server.forceShutdown());
    await new Promise((resolve) => server.tryShutdown(resolve));
    cancel();
  });

  const handle = ({ path }: { path: string }, handler: unknown) => {
    handlers.set(path, handler);
    ports.tasks.spawn(updateHealth());
  };
  const host = isWildcard(address) ? hostname() : address.host;
  return { address: options.advertise ?? formatAddress({ host, port }), handle, handleStream: handle };
}
