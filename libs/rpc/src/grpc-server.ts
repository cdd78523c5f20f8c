import { promisify } from 'node:util';
import type { Caller, Gate, KeyPair } from '@flotilla/auth';
import { FlotillaError, Scope } from '@flotilla/model';
import { type Address, formatAddress, listening, type Runtime } from '@flotilla/runtime';
import * as grpc from '@grpc/grpc-js';
import { ReflectionService } from '@grpc/reflection';
import { HealthImplementation } from 'grpc-health-check';
import { FORWARDED_HEADER, MESSAGE_LIMITS, toGrpcStatus } from './grpc-wire.ts';
import { methodsOf, reflectedFiles, type ServiceName } from './methods.ts';
import type { Handler, Method, RpcHost } from './transport.ts';

const HEALTH_INTERVAL = 2000;
const SHUTDOWN_GRACE = 2000;

export interface GrpcOptions {
  readonly address: Address;
  /** HOST:PORT by which other replicas reach this one, if not `address`. */
  readonly advertise?: string;
  readonly tls: KeyPair;
  readonly gate: Gate;
  readonly services: readonly ServiceName[];
}

/** Checks every call before its message is read, those to reflection and health included. */
const guard =
  (gate: Gate, callers: WeakMap<grpc.Metadata, Caller>): grpc.ServerInterceptor =>
  ({ path }, call) =>
    new grpc.ServerInterceptingCall(call, {
      start: (next) =>
        next({
          onReceiveMetadata(metadata, proceed) {
            try {
              const authorization = metadata.get('authorization')[0]?.toString();
              callers.set(metadata, gate.admit(authorization, { type: 'rpc', method: path }));
            } catch (error) {
              call.sendStatus(toGrpcStatus(error));
              return;
            }
            proceed(metadata);
          },
        }),
    });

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
  const { address, tls, gate, services } = options;
  const callers = new WeakMap<grpc.Metadata, Caller>();
  const handlers = new Map<string, Handler<object, object>>();
  const methods = services.flatMap((service) => Object.values(methodsOf(service)));
  const server = new grpc.Server({ ...MESSAGE_LIMITS, interceptors: [guard(gate, callers)] });

  async function answer(call: grpc.ServerUnaryCall<object, object>, respond: grpc.sendUnaryData<object>) {
    const method = call.getPath();
    const scope = new Scope(runtime.signal);
    call.once('cancelled', scope.end);
    try {
      const handler = handlers.get(method);
      if (!handler) throw new FlotillaError('ServiceUnavailable', 'the service is starting');
      const caller = callers.get(call.metadata) as Caller;
      const forwarded = call.metadata.get(FORWARDED_HEADER).length > 0;
      respond(null, await handler(call.request, { caller, forwarded, signal: scope.signal }));
      runtime.metrics.rpcs.inc({ method, code: 'OK' });
    } catch (err) {
      const status = toGrpcStatus(scope.ended() ? new FlotillaError('ServiceUnavailable', 'the call was ended') : err);
      if (status.code === grpc.status.INTERNAL) runtime.log.error({ method, err }, 'RPC failed');
      runtime.metrics.rpcs.inc({ method, code: grpc.status[status.code] });
      respond(status);
    } finally {
      scope.end();
    }
  }

  for (const { path, responseSerialize, requestDeserialize } of methods) {
    const handle: grpc.handleUnaryCall<object, object> = (call, respond) => runtime.spawn(answer(call, respond));
    server.register(path, handle, responseSerialize, requestDeserialize, 'unary');
  }
  const updateHealth = addHealth(runtime, server, services, () => handlers.size === methods.length);
  new ReflectionService(reflectedFiles(), { services: [...services, 'grpc.health.v1.Health'] }).addToServer(server);

  // A failure to bind is reported once, by the error below.
  grpc.setLogVerbosity(grpc.logVerbosity.NONE);
  const keyPair = { private_key: Buffer.from(tls.key), cert_chain: Buffer.from(tls.cert) };
  const bind = promisify(server.bindAsync.bind(server));
  const port = await listening(
    address,
    bind(formatAddress(address), grpc.ServerCredentials.createSsl(null, [keyPair])),
  );
  runtime.closeOnStop(async () => {
    const cancel = runtime.clock.after(SHUTDOWN_GRACE, () => server.forceShutdown());
    await new Promise((resolve) => server.tryShutdown(resolve));
    cancel();
  });

  return {
    address: options.advertise ?? formatAddress({ ...address, port }),
    handle<Request, Response>({ path }: Method<Request, Response>, handler: Handler<Request, Response>) {
      handlers.set(path, handler as unknown as Handler<object, object>);
      runtime.spawn(updateHealth());
    },
  };
}
