import { hostname } from 'node:os';
import { promisify } from 'node:util';
import { ANONYMOUS, type Audit, type Auth, type Caller, type RequestCredentials, type ServerTls } from '@flotilla/auth';
import { FlotillaError, Scope } from '@flotilla/base';
import { type Address, formatAddress, isWildcard, listening } from '@flotilla/runtime';
import * as grpc from '@grpc/grpc-js';
import { ReflectionService } from '@grpc/reflection';
import { HealthImplementation } from 'grpc-health-check';
import { answerStream, answerUnary, type GrpcPorts, type Offer, sourceOf } from './grpc-calls.ts';
import { SHARED_OPTIONS, toGrpcStatus } from './grpc-wire.ts';
import { methodsOf, reflectedFiles, type ServiceName } from './methods.ts';
import type { Authenticate, RpcHost } from './transport.ts';

const HEALTH_INTERVAL_MS = 2000;
const MAX_STREAMS_PER_CONNECTION = 1000;
const KEEPALIVE_MS = 120_000;

export interface GrpcOptions {
  readonly address: Address;
  /** HOST:PORT by which other replicas reach this one, if not `address`. */
  readonly advertise?: string;
  readonly tls: ServerTls;
  readonly audit: Audit;
  readonly auth: Auth;
  readonly services: readonly ServiceName[];
  /** If it is to be less than usual. */
  readonly maxMessageBytes?: number;
}

const OURS = '/flotilla.';
const HEALTH = '/grpc.health.v1.Health/';

function identify(
  { auth, audit }: Pick<GrpcOptions, 'auth' | 'audit'>,
  offer: Offer | undefined,
  { path, source }: { path: string; source: string },
  credentials: RequestCredentials,
): Promise<Caller> {
  if (path.startsWith(HEALTH)) return Promise.resolve(ANONYMOUS);
  if (path.startsWith(OURS) && !offer) {
    return Promise.reject(new FlotillaError('ServiceUnavailable', 'the service is starting'));
  }
  return (
    offer?.authenticate?.(credentials) ??
    auth.authenticator.authenticate(credentials, (caller, action) =>
      audit({ caller, action, uri: path, source, outcome: 'PERMISSION_DENIED' }),
    )
  );
}

/** Finds out who is calling before any message is read. Only health needs no credential. */
const guard =
  (
    options: GrpcOptions,
    offers: ReadonlyMap<string, Offer>,
    callers: WeakMap<grpc.Metadata, Caller>,
  ): grpc.ServerInterceptor =>
  ({ path }, call) =>
    new grpc.ServerInterceptingCall(call, {
      start: (next) =>
        next({
          onReceiveMetadata(metadata, proceed) {
            const credentials = {
              header: (name: string) => metadata.get(name).map(String),
              certificate: call.getAuthContext().sslPeerCertificate,
            };
            identify(options, offers.get(path), { path, source: sourceOf(call) }, credentials).then(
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
  const { address, tls, auth, audit, services, maxMessageBytes } = options;
  const callers = new WeakMap<grpc.Metadata, Caller>();
  const offers = new Map<string, Offer>();
  const methods = services.flatMap((service) => Object.values(methodsOf(service)));
  const server = new grpc.Server({
    ...SHARED_OPTIONS,
    ...(maxMessageBytes && { 'grpc.max_receive_message_length': maxMessageBytes }),
    // A connection whose other end has vanished would otherwise be kept for ever.
    'grpc.keepalive_time_ms': KEEPALIVE_MS,
    'grpc.keepalive_timeout_ms': KEEPALIVE_MS,
    'grpc.max_concurrent_streams': MAX_STREAMS_PER_CONNECTION,
    interceptors: [guard(options, offers, callers)],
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
      offer: () => offers.get(path) as Offer,
    };
    const answer = responseStream ? answerStream(answering) : answerUnary(answering);
    // On the wire, a call that takes one request is a stream of one.
    server.register(path, answer, responseSerialize, requestDeserialize, responseStream ? 'bidi' : 'unary');
  }
  const updateHealth = addHealth(ports, server, services, () => offers.size === methods.length);
  new ReflectionService(reflectedFiles(), { services: [...services, 'grpc.health.v1.Health'] }).addToServer(server);

  // A failure to bind is reported once, by the error below.
  grpc.setLogVerbosity(grpc.logVerbosity.NONE);
  const bind = promisify(server.bindAsync.bind(server));
  const port = await listening(address, bind(formatAddress(address), new RenewingCredentials(tls)));
  ports.tasks.closeOnStop(async () => {
    closing.end();
    // `forceShutdown` cuts nothing with channelz off, so the process cuts what lingers.
    await new Promise((resolve) => server.tryShutdown(resolve));
  });

  const handle = ({ path }: { path: string }, handler: unknown, authenticate?: Authenticate) => {
    offers.set(path, { handler, authenticate });
    ports.tasks.spawn(updateHealth());
  };
  const host = isWildcard(address) ? hostname() : address.host;
  return { address: options.advertise ?? formatAddress({ host, port }), handle, handleStream: handle };
}
