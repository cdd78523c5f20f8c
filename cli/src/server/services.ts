// The only place where the services are wired together.
import { hostname } from 'node:os';
import { startApi } from '@flotilla/api';
import { agentAuthority, newConsoleToken } from '@flotilla/auth';
import { type HpaSettings, type MemberAutoscalerSettings, startAutoscaler } from '@flotilla/autoscaler';
import { INTERNAL_NAME, phaseOf, systemEnvironment } from '@flotilla/base';
import { startBinding } from '@flotilla/binding';
import { startDetector } from '@flotilla/detector';
import type { RotationFacts } from '@flotilla/doctor';
import { startExecutor } from '@flotilla/executor';
import { type GatewayOptions, type GatewaySettings, startGateway } from '@flotilla/gateway';
import { startInterpreter } from '@flotilla/interpreter';
import { DEFAULT_EXCLUSIONS, type Exclusions } from '@flotilla/kinds/template';
import { connectTo, SharedWatches } from '@flotilla/kube-client';
import { type MemberClients, memberClients, memberWatches } from '@flotilla/members';
import { startNetwork } from '@flotilla/network';
import { type Call, GrpcClient, Interpret, openInterpreter, serveGrpc, type ServiceName } from '@flotilla/rpc';
import { AGENT_LIMITS } from '@flotilla/rpc/agent';
import {
  roundRobin,
  type Logger,
  recordTimelines,
  serveProbes,
  type Service,
  type StorageSettings,
} from '@flotilla/runtime';
import { Runtime } from '@flotilla/runtime/process';
import { type MoveSettings, startScheduler } from '@flotilla/scheduler';
import { startSearch } from '@flotilla/search';
import { RedisStore } from '@flotilla/store';
import { version } from '../../../package.json';
import { linkToConsole } from '../client/console-link.ts';
import { CONSOLE_FILES } from './console-files.ts';
import { followCredentials } from './credentials.ts';
import { type CommonOptions, GRPC_PORTS } from './flags.ts';
import { tuneV8 } from './v8-flags.ts';
import { kubeconfigPath, localUrl, writeKubeconfig } from './kubeconfig.ts';
import type { Lifetime } from '../process/lifetime.ts';
import { newScriptPool } from '../process/script-pool.ts';
import { plannerInChildProcess } from './planner.ts';
import { type SecurityOptions, startSecurity } from './security.ts';
import type { OpenStore } from './stores.ts';

export interface ServiceOptions
  extends
    CommonOptions,
    SecurityOptions,
    MoveSettings,
    GatewaySettings,
    StorageSettings,
    HpaSettings,
    MemberAutoscalerSettings {
  readonly port: number;
  readonly enforceQuotas: boolean;
  readonly expectBackups?: boolean;
  readonly grpcPort?: number;
  readonly consolePort?: number;
  readonly preferredConsolePort?: number;
  /** Where the interpreter is, if not where its leases say. */
  readonly interpreter?: string;
  readonly advertise?: string;
  readonly gatewayAddress?: string;
  readonly skippedPropagatingApis?: Exclusions['apis'];
  readonly skippedPropagatingNamespaces?: Exclusions['namespaces'];
}

const GRPC_SERVICES = {
  scheduler: 'flotilla.v1.Scheduler',
  interpreter: 'flotilla.v1.Interpreter',
  binding: 'flotilla.v1.Binding',
  detector: 'flotilla.v1.Detector',
  gateway: 'flotilla.v1.Gateway',
  search: 'flotilla.v1.Search',
} satisfies Record<keyof typeof GRPC_PORTS, ServiceName>;

/** Starts some of the services in this process. They share its cache and one gRPC port, and otherwise act as they do apart. */
export async function startServices(
  lifetime: Lifetime,
  log: Logger,
  { store, encryption }: OpenStore,
  services: readonly Service[],
  options: ServiceOptions,
) {
  tuneV8();
  const { defer } = lifetime;
  const { host, dataDir, metricsPort, advertise, enforceQuotas } = options;
  const runs = (service: Service) => services.includes(service);
  const credentials = await followCredentials(lifetime, log, dataDir);
  const { authorities, tokens } = credentials;

  const rpc = new GrpcClient(authorities.bundle, tokens.service);
  authorities.onChange(() => rpc.trust(authorities.bundle));
  defer(() => rpc.close());
  const scripts = newScriptPool();
  defer(() => scripts.close());
  const runtime = new Runtime(store, systemEnvironment, log, {
    instance: `${hostname()}/${process.pid}`,
    version,
    reportCredentials: () => ({
      authorities: authorities.ids,
      encryptionKeys: encryption?.ids,
      lastUseOfPrevious: authorities.lastUseOfPrevious,
    }),
  });
  defer(() => runtime.stop());
  runtime.metrics.includeProcess();
  recordTimelines(runtime);
  const security = await startSecurity(runtime, credentials, options);

  const offered = (Object.keys(GRPC_SERVICES) as (keyof typeof GRPC_SERVICES)[]).filter(runs);
  const [first] = offered;
  const grpc =
    first &&
    (await serveGrpc(runtime, {
      ...security,
      address: { host, port: options.grpcPort ?? GRPC_PORTS[first] },
      advertise,
      services: offered.map((service) => GRPC_SERVICES[service]),
      maxMessageBytes: first === 'gateway' ? AGENT_LIMITS.messageBytes : undefined,
    }));
  const interpreter =
    options.interpreter ??
    (grpc && runs('interpreter') ? grpc.address : roundRobin('interpreter', () => runtime.controllers.leases));
  // The controllers share one, so that their questions share calls.
  const shared = openInterpreter(runtime, rpc, interpreter);
  const interpreterFor = (call?: Call) => (call ? openInterpreter(runtime, rpc, interpreter, call) : shared);

  const exclusions = {
    apis: options.skippedPropagatingApis ?? DEFAULT_EXCLUSIONS.apis,
    namespaces: options.skippedPropagatingNamespaces ?? DEFAULT_EXCLUSIONS.namespaces,
  };

  const api = {
    ...security,
    scripts,
    rpc,
    authorities,
    encryption,
    exclusions,
    replicasSyncer: options.replicasSyncer,
    enforceQuotas,
    storage: options,
    consoleFiles: CONSOLE_FILES,
    consolePort: options.consolePort,
    preferredConsolePort: options.preferredConsolePort,
    doctor: {
      version,
      tls: security.tls,
      agents: options,
      expectsBackups: options.expectBackups,
      rotations: (): RotationFacts[] => [
        { subject: 'ca', phase: phaseOf(authorities.ids) },
        { subject: 'encryption-key', phase: encryption ? phaseOf(encryption.ids) : 'Idle' },
      ],
      inspectRedis: store instanceof RedisStore ? () => store.inspect() : undefined,
    },
    planner: plannerInChildProcess(log),
  };
  const { port, consolePort } = runs('api')
    ? await startApi(runtime, { ...api, address: { host, port: options.port } })
    : { port: undefined, consolePort: undefined };
  if (runs('api')) encryption?.keepReencrypting(runtime);
  if (grpc && runs('interpreter')) await startInterpreter(runtime, grpc, scripts);
  if (grpc && runs('scheduler')) await startScheduler(runtime, grpc, rpc, options);
  if (grpc && runs('detector')) await startDetector(runtime, grpc, interpreterFor(), { exclusions, enforceQuotas });
  if (grpc && runs('binding')) await startBinding(runtime, grpc, interpreterFor, { exclusions, enforceQuotas });
  const watches = new SharedWatches();
  if (runs('executor')) {
    await startExecutor(runtime, { interpreter: interpreterFor(), connect: connectTo, watches }, options);
  }
  if (grpc && runs('gateway')) {
    const gateway: GatewayOptions = {
      version,
      authority: agentAuthority(authorities),
      audit: security.audit,
      publicAddress: options.gatewayAddress ?? grpc.address,
      interpret: (request, signal) =>
        rpc.call(typeof interpreter === 'string' ? interpreter : interpreter(), Interpret, request, { signal }),
    };
    await startGateway(runtime, grpc, gateway, options);
  }
  // On demand, since it has the process cache the members' credentials.
  let clients: MemberClients | undefined;
  const members = () => (clients ??= memberClients(runtime, rpc));
  if (runs('autoscaler')) await startAutoscaler(runtime, members(), options);
  if (runs('network')) await startNetwork(runtime, memberWatches(runtime, members(), watches));
  if (grpc && runs('search')) await startSearch(runtime, grpc, rpc, memberWatches(runtime, members(), watches));
  await runtime.cache.sync(runtime.tasks.signal);

  const server = port === undefined ? undefined : localUrl({ host, port });
  async function saveKubeconfig(): Promise<void> {
    const access = server && {
      server,
      ca: authorities.bundle,
      token: tokens.admin,
      serverName: options.tlsCert && INTERNAL_NAME,
    };
    if (access) await writeKubeconfig(kubeconfigPath(dataDir), { flotilla: access });
  }
  /** Tells the outside that the process is ready. */
  async function announce(): Promise<void> {
    authorities.onChange(() =>
      runtime.tasks.spawn(saveKubeconfig().catch((err: unknown) => log.warn({ err }, 'cannot write the kubeconfig'))),
    );
    await saveKubeconfig();
    if (metricsPort !== undefined) await serveProbes(runtime, { host, port: metricsPort });
  }
  const consoleLink =
    consolePort && linkToConsole(`http://127.0.0.1:${consolePort}`, newConsoleToken(tokens.admin, runtime.clock.now()));
  return { runtime, server, consolePort, consoleLink, grpcAddress: grpc?.address, announce };
}
