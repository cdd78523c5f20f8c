// A member cluster in memory, for the demo, the tests and the benchmarks.
import { Authorities, createCredentials, type Credentials, openAuth, ServerTls } from '@flotilla/auth';
import type { Environment } from '@flotilla/base';
import type { KubeObject } from '@flotilla/kube';
import { cleanupControllers, ensureNamespaces, serveKubernetes } from '@flotilla/kube-server';
import { builtIn, immutableChanges, PERMANENT_NAMESPACES } from '@flotilla/kube/built-in';
import { invalid, typeOf } from '@flotilla/kube/kind';
import { type Address, formatAddress, type Logger } from '@flotilla/runtime';
import { Runtime } from '@flotilla/runtime/process';
import { create, MemoryStore } from '@flotilla/store';
import { metricsApis } from './load/metrics-apis.ts';
import { podsController } from './load/pods-controller.ts';
import { preload } from './preload.ts';
import { rolloutsController } from './rollouts.ts';
import { runningWorkloads } from './running/index.ts';
import { type PodNetwork, podRangeOf, slicesController } from './slices.ts';

const CPUS_PER_NODE = 16;
const LOOPBACK = { host: '127.0.0.1', port: 0 };

export interface SimulatedMemberOptions {
  readonly nodes: number;
  readonly address?: Address;
  /** The name by which it is reached, if not the address that it listens on. */
  readonly hostname?: string;
  /** More names for its certificate. */
  readonly tlsNames?: readonly string[];
  /** By default it makes new ones. */
  readonly credentials?: Credentials;
  /** What it holds from the start, as an earlier member served it. */
  readonly objects?: readonly KubeObject[];
  /** With false, a workload has only the status and the pods that a client gives it. */
  readonly rollouts?: boolean;
  /** With this, its pods are in 10.NUMBER.0.0/16, and its Services have EndpointSlices. */
  readonly podNetwork?: number;
}

export interface SimulatedMember {
  readonly endpoint: { readonly server: string; readonly ca: string; readonly token: string };
  readonly port: number;
  readonly runtime: Runtime;
}

function node(index: number, network: PodNetwork | undefined): KubeObject {
  const allocatable = { cpu: String(CPUS_PER_NODE), memory: '64Gi', pods: '110' };
  const status = { capacity: allocatable, allocatable, conditions: [{ type: 'Ready', status: 'True' }] };
  const spec = network && { podCIDR: podRangeOf(network, index), podCIDRs: [podRangeOf(network, index)] };
  return { ...typeOf(builtIn.Node), metadata: { name: `node-${index + 1}` }, spec, status };
}

/** A Kubernetes API server that keeps its objects in memory and runs nothing. Stop it by its runtime. */
export async function startSimulatedMember(
  environment: Environment,
  log: Logger,
  options: SimulatedMemberOptions,
): Promise<SimulatedMember> {
  const { nodes, address = LOOPBACK, hostname = address.host, tlsNames = [] } = options;
  const { credentials, objects = [], rollouts = true } = options;
  const network = options.podNetwork === undefined ? undefined : { number: options.podNetwork, nodes };
  const store = new MemoryStore(environment.clock);
  const kinds = Object.values(builtIn);
  await preload(store, kinds, objects);
  const runtime = new Runtime(store, environment, log);
  await ensureNamespaces(runtime.objects, PERMANENT_NAMESPACES);
  await runtime.objects.commit(Array.from({ length: nodes }, (_, index) => create(builtIn.Node, node(index, network))));
  const controllers = cleanupControllers(runtime.cache, kinds);
  controllers.push(podsController(runtime, kinds));
  if (rollouts) controllers.push(rolloutsController(runtime.cache, kinds));
  if (network) controllers.push(slicesController(runtime.cache, network));
  const manager = await runtime.controllers.start('member', { partitions: 1 });
  for (const controller of controllers) manager.add(controller);

  const { authority, tokens } = credentials ?? (await createCredentials());
  const authorities = Authorities.of(authority);
  const tls = await ServerTls.start(runtime, { authorities, names: [hostname, ...tlsNames] });
  const running = rollouts ? runningWorkloads(runtime, kinds) : undefined;
  const port = await serveKubernetes(runtime, {
    address,
    tls,
    auth: openAuth(runtime, { authorities, tokens }),
    audit: () => undefined,
    kinds,
    extensions: [...metricsApis(runtime, kinds), ...(running ? [running.onePod] : [])],
    plugins: running && [running.logs],
    alsoListed: running?.alsoListed,
    completeWrite({ kind, draft, stored }) {
      const faults = stored ? [...immutableChanges(stored, kind.onWrite?.(draft, environment) ?? draft)] : [];
      if (faults.length > 0) throw invalid(kind, draft.metadata.name, faults);
      return { object: draft };
    },
  });
  return {
    runtime,
    port,
    endpoint: { server: `https://${formatAddress({ host: hostname, port })}`, ca: authority.cert, token: tokens.admin },
  };
}
