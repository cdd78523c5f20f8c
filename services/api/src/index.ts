import { checkEscalation } from '@flotilla/auth';
import { SERVED_KINDS } from '@flotilla/kinds';
import type { Exclusions } from '@flotilla/kinds/template';
import { type KubeServerOptions, serveKubernetes, startCleanup } from '@flotilla/kube-server';
import { isProtected } from '@flotilla/kube/kind';
import type { ScriptPool } from '@flotilla/lua';
import type { RpcClient } from '@flotilla/rpc';
import type { Runtime } from '@flotilla/runtime';
import { openQueryContexts } from './admin/context.ts';
import { adminRoutes } from './admin/routes.ts';
import { clusterProxy } from './cluster-proxy.ts';
import { consoleRoutes, serveConsoleLocally } from './console.ts';
import { guardDeletions } from './deletion-guard.ts';
import { expireEvents } from './event-expiry.ts';
import { admitScripts } from './script-admission.ts';
import { keepSystemNamespaces } from './system-namespaces.ts';

export type { Replies } from './admin/replies.ts';
export type { StateHeader, StateLine } from './admin/state.ts';

export interface ApiOptions extends Pick<KubeServerOptions, 'address' | 'tls' | 'gate' | 'audit'> {
  readonly scripts: ScriptPool;
  readonly rpc: RpcClient;
  /** The detector's, which a plan must know. */
  readonly exclusions: Exclusions;
  readonly consoleFiles: URL;
  /** Also serves the console there, with no TLS and on loopback. */
  readonly consolePort?: number;
}

/** Returns the ports that it listens on. */
export async function startApi(runtime: Runtime, options: ApiOptions): Promise<{ port: number; consolePort?: number }> {
  const { scripts, gate, rpc, exclusions, consoleFiles } = options;
  let { consolePort } = options;
  const ownership = await startCleanup(runtime, SERVED_KINDS, isProtected);
  await keepSystemNamespaces(runtime, ownership);
  expireEvents(runtime, ownership);
  const [proxy, checkScripts] = [clusterProxy(runtime), admitScripts(runtime, scripts)];
  const port = await serveKubernetes(runtime, {
    ...options,
    kinds: SERVED_KINDS,
    async checkWrite(kind, draft, stored, caller) {
      checkEscalation(gate, caller, kind, draft, stored);
      await checkScripts(kind, draft, stored);
    },
    checkDelete: guardDeletions(runtime),
    plugins: [
      adminRoutes(openQueryContexts(runtime, gate, rpc, exclusions)),
      consoleRoutes(consoleFiles),
      proxy.plugin,
    ],
    upgrade: proxy.upgrade,
    async onReady(answer) {
      if (consolePort !== undefined) consolePort = await serveConsoleLocally(runtime, consolePort, answer);
    },
  });
  return { port, consolePort };
}
