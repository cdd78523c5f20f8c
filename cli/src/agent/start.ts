// Wires the agent to its machine.
import { createServer } from 'node:http';
import { once } from 'node:events';
import { hostname } from 'node:os';
import { type AgentPorts, credentialsInSecret, memberProxy, newKeyPair, runAgent } from '@flotilla/agent';
import { FlotillaError, systemEnvironment, Tasks } from '@flotilla/base';
import { parseYamlDocuments } from '@flotilla/base/json';
import { offlineRulesFor } from '@flotilla/interpreter/offline';
import { Cluster } from '@flotilla/kinds/cluster';
import { type Bootstrap, bootstrapIn } from '@flotilla/kinds/join-token';
import { linkToGateway } from '@flotilla/rpc/agent';
import { createLogger, type Logger, type LogLevel } from '@flotilla/runtime/log';
import { collectDefaultMetrics, Registry } from 'prom-client';
import { version } from '../../../package.json';
import { environmentProxyFor } from '../client/environment-proxy.ts';
import { readText } from '../files/read.ts';
import { type Lifetime, runUntilStopped } from '../process/lifetime.ts';
import { newScriptPool } from '../process/script-pool.ts';
import { credentialsInDirectory } from './credentials-file.ts';
import { type MemberChoice, openMemberAccess } from './member-access.ts';
import { tuneV8ForAgent } from './v8-flags.ts';

interface Options extends MemberChoice {
  readonly bootstrap: string;
  readonly clusterName?: string;
  readonly dataDir?: string;
  readonly agentNamespace: string;
  readonly namespaces?: readonly string[];
  readonly metricsPort?: number;
  readonly host?: string;
  readonly logLevel: LogLevel;
}

const refuse = (message: string) => new FlotillaError('BadRequest', message);

function clusterNameOf({ cluster }: Bootstrap, { clusterName = cluster, bootstrap }: Options): string {
  if (!clusterName) throw refuse(`${bootstrap} is for many clusters: give --cluster-name`);
  if (cluster && cluster !== clusterName) throw refuse(`${bootstrap} is for cluster "${cluster}"`);
  const fault = Cluster.nameRule?.(clusterName);
  if (fault) throw refuse(`the cluster's name ${fault}`);
  return clusterName;
}

/** As for other gRPC clients, only NO_PROXY exempts an address. */
function proxyFor({ gateway }: Bootstrap): string | undefined {
  const proxy = environmentProxyFor(`https://${gateway}`, process.env, []);
  if (proxy && !proxy.startsWith('http://')) {
    throw refuse('HTTPS_PROXY must be an http:// URL, of a proxy that takes CONNECT');
  }
  return proxy;
}

async function serveMetrics(
  { defer }: Lifetime,
  registry: Registry,
  host: string | undefined,
  port: number,
): Promise<void> {
  collectDefaultMetrics({ register: registry });
  const server = createServer(({ url }, reply) => {
    if (url === '/metrics') void registry.metrics().then((text) => reply.end(text));
    else reply.writeHead(url === '/livez' ? 200 : 404).end();
  });
  await once(server.listen(port, host), 'listening');
  defer(() => server.close().closeAllConnections());
}

interface Joining {
  readonly cluster: string;
  readonly bootstrap: Bootstrap;
  readonly proxy?: string;
}

/** Ends with the lifetime. */
export async function runAgentIn(
  lifetime: Lifetime,
  log: Logger,
  { cluster, bootstrap, proxy }: Joining,
  options: Omit<Options, 'bootstrap' | 'clusterName' | 'logLevel'>,
): Promise<void> {
  const { dataDir, agentNamespace: namespace, namespaces, host, metricsPort } = options;
  const [{ clock }, registry] = [systemEnvironment, new Registry()];
  const [tasks, pool] = [new Tasks(clock), newScriptPool()];
  lifetime.defer(() => pool.close());
  lifetime.defer(() => tasks.stop());
  const member = await openMemberAccess({ tasks, log }, options);
  const tunnels = memberProxy({ clock, endpoint: member.endpoint, isLimited: namespaces !== undefined });
  lifetime.defer(tunnels.close);
  if (metricsPort !== undefined) await serveMetrics(lifetime, registry, host, metricsPort);

  const ports: AgentPorts = {
    ...systemEnvironment,
    log,
    tasks,
    registry,
    newKeyPair,
    connect: member.connect,
    link: (access) => linkToGateway({ ...access, proxy }),
    credentialsIn: (client) =>
      dataDir ? credentialsInDirectory(dataDir) : credentialsInSecret(client, namespace, cluster),
    rulesFor: (type, customizations) => offlineRulesFor(type, customizations, { pool, clock, signal: tasks.signal }),
    serveTunnel: tunnels.serve,
  };
  log.info({ cluster, version, gateway: bootstrap.gateway, proxy: proxy && new URL(proxy).host }, 'starting');
  // A container that restarts is the same replica, and need not wait for its own Lease.
  await runAgent(ports, {
    cluster,
    bootstrap,
    version,
    namespace,
    namespaces,
    instance: `${hostname()}_${process.pid}`,
  });
}

export function startAgent(options: Options): Promise<void> {
  tuneV8ForAgent();
  return runUntilStopped(async (lifetime) => {
    const [document] = parseYamlDocuments(options.bootstrap, await readText(options.bootstrap));
    const bootstrap = bootstrapIn(document?.value, options.bootstrap);
    const [cluster, proxy] = [clusterNameOf(bootstrap, options), proxyFor(bootstrap)];
    await runAgentIn(lifetime, createLogger(options.logLevel), { cluster, bootstrap, proxy }, options);
  });
}
