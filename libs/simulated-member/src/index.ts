import { createCredentials, Gate, issueServerCertificate } from '@flotilla/auth';
import { ensureNamespaces, serveKubernetes, startCleanup } from '@flotilla/kube-server';
import { builtIn, type Environment, type KubeObject, PERMANENT_NAMESPACES, typeOf } from '@flotilla/model';
import { type Logger, Runtime } from '@flotilla/runtime';
import { create, MemoryStore } from '@flotilla/store';
import { simulateRollouts } from './rollouts.ts';

const CPUS_PER_NODE = 16;

export interface SimulatedMember {
  readonly endpoint: { readonly server: string; readonly ca: string; readonly token: string };
  readonly runtime: Runtime;
}

function node(index: number): KubeObject {
  const allocatable = { cpu: String(CPUS_PER_NODE), memory: '64Gi', pods: '110' };
  const status = { capacity: allocatable, allocatable, conditions: [{ type: 'Ready', status: 'True' }] };
  return { ...typeOf(builtIn.Node), metadata: { name: `node-${index + 1}` }, status };
}

/** A Kubernetes API server on loopback that keeps its objects in memory and runs nothing. Stop it by its runtime. */
export async function startSimulatedMember(
  environment: Environment,
  log: Logger,
  nodes: number,
): Promise<SimulatedMember> {
  const runtime = new Runtime(new MemoryStore(environment.clock), environment, log);
  const kinds = Object.values(builtIn);
  await ensureNamespaces(runtime.objects, PERMANENT_NAMESPACES);
  await runtime.objects.commit(Array.from({ length: nodes }, (_, index) => create(builtIn.Node, node(index))));
  await startCleanup(runtime, kinds);
  await simulateRollouts(runtime, kinds);

  const { authority, tokens } = await createCredentials();
  const tls = await issueServerCertificate(authority);
  const port = await serveKubernetes(runtime, {
    address: { host: '127.0.0.1', port: 0 },
    tls,
    gate: new Gate(tokens),
    kinds,
  });
  return { runtime, endpoint: { server: `https://127.0.0.1:${port}`, ca: authority.cert, token: tokens.admin } };
}
