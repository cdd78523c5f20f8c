// The only place where the services are wired together.
import { join } from 'node:path';
import { startApi } from '@flotilla/api';
import { Gate, issueServerCertificate, loadCredentials } from '@flotilla/auth';
import { startBinding } from '@flotilla/binding';
import { startDetector } from '@flotilla/detector';
import { startExecutor } from '@flotilla/executor';
import { startInterpreter } from '@flotilla/interpreter';
import { connectTo } from '@flotilla/kube-client';
import { systemEnvironment } from '@flotilla/model';
import { GrpcClient, remoteInterpreter, serveGrpc, type ServiceName } from '@flotilla/rpc';
import { type Logger, Runtime, serveProbes } from '@flotilla/runtime';
import { startScheduler } from '@flotilla/scheduler';
import type { Store } from '@flotilla/store';
import { localUrl, writeKubeconfig } from './kubeconfig.ts';
import type { Lifetime } from './lifetime.ts';
import { type CommonOptions, INTERPRETER_PORT, SCHEDULER_PORT } from './options.ts';

export const SERVICES = ['api', 'detector', 'scheduler', 'binding', 'interpreter', 'executor'] as const;
export type Service = (typeof SERVICES)[number];

export interface ServiceOptions extends CommonOptions {
  readonly host: string;
  /** Where the interpreter is, unless it is in this process. */
  readonly interpreter?: string;
  readonly advertise?: string;
  readonly tlsNames?: readonly string[];
}

const GRPC_SERVICES: Partial<Record<Service, ServiceName>> = {
  scheduler: 'flotilla.v1.Scheduler',
  interpreter: 'flotilla.v1.Interpreter',
};

const credentialsDirectory = (dataDir: string): string => join(dataDir, 'credentials');
export const kubeconfigPath = (dataDir: string): string => join(dataDir, 'kubeconfig');

/** Starts some of the services in this process. They share its cache, and otherwise act as they do apart. */
export async function startServices(
  { defer }: Lifetime,
  log: Logger,
  store: Store,
  services: readonly Service[],
  options: ServiceOptions,
) {
  const { host, dataDir, metricsPort } = options;
  const runs = (service: Service) => services.includes(service);
  const { authority, tokens } = await loadCredentials(credentialsDirectory(dataDir));
  const names = [host, ...(options.tlsNames ?? [])];
  const security = { tls: await issueServerCertificate(authority, names), gate: new Gate(tokens) };

  const rpc = new GrpcClient(authority.cert, tokens.service);
  defer(() => rpc.close());
  const runtime = new Runtime(store, systemEnvironment, log);
  defer(() => runtime.stop());
  runtime.metrics.includeProcess();

  const offered = services.flatMap((service) => GRPC_SERVICES[service] ?? []);
  const address = { host, port: options.grpcPort ?? (runs('scheduler') ? SCHEDULER_PORT : INTERPRETER_PORT) };
  const grpc =
    offered.length > 0
      ? await serveGrpc(runtime, { ...security, address, advertise: options.advertise, services: offered })
      : undefined;
  const interpreter = remoteInterpreter(runtime, rpc, options.interpreter ?? grpc?.address ?? '');

  if (grpc && runs('interpreter')) startInterpreter(runtime, grpc);
  const port = runs('api')
    ? await startApi(runtime, { ...security, address: { host, port: options.port } })
    : undefined;
  if (grpc && runs('scheduler')) await startScheduler(runtime, grpc, rpc);
  if (runs('detector')) await startDetector(runtime, interpreter);
  if (runs('binding')) await startBinding(runtime, interpreter);
  if (runs('executor')) await startExecutor(runtime, { interpreter, connect: connectTo });
  if (metricsPort !== undefined) await serveProbes(runtime, { host, port: metricsPort });
  await runtime.cache.sync(runtime.signal);

  const server = port === undefined ? undefined : localUrl({ host, port });
  return {
    runtime,
    server,
    grpcAddress: grpc?.address,
    async publishKubeconfig() {
      if (server)
        await writeKubeconfig(kubeconfigPath(dataDir), {
          flotilla: { server, ca: authority.cert, token: tokens.admin },
        });
    },
  };
}
