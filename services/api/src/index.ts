import { checkEscalation } from '@flotilla/auth';
import { ensureNamespaces, type KubeServerOptions, serveKubernetes, startCleanup } from '@flotilla/kube-server';
import type { ScriptPool } from '@flotilla/lua';
import { CLUSTER_NAMESPACE, CONTROL_PLANE_KINDS, isProtected, PERMANENT_NAMESPACES } from '@flotilla/model';
import type { Runtime } from '@flotilla/runtime';
import { adminRoutes } from './admin/routes.ts';
import { clusterProxy } from './cluster-proxy.ts';
import { KARMADA_COLUMNS } from './columns.ts';
import { guardDeletions } from './deletion-guard.ts';
import { expireEvents } from './event-expiry.ts';
import { admitScripts } from './script-admission.ts';

/** Returns the port that it listens on. */
export async function startApi(
  runtime: Runtime,
  options: Pick<KubeServerOptions, 'address' | 'tls' | 'gate' | 'audit'>,
  scripts: ScriptPool,
): Promise<number> {
  await ensureNamespaces(runtime.objects, [...PERMANENT_NAMESPACES, 'karmada-system', CLUSTER_NAMESPACE]);
  expireEvents(runtime, await startCleanup(runtime, CONTROL_PLANE_KINDS, isProtected));
  const [proxy, checkScripts] = [clusterProxy(runtime), admitScripts(runtime, scripts)];
  return serveKubernetes(runtime, {
    ...options,
    kinds: CONTROL_PLANE_KINDS,
    columns: KARMADA_COLUMNS,
    async checkWrite(kind, draft, stored, caller) {
      checkEscalation(options.gate, caller, kind, draft, stored);
      await checkScripts(kind, draft, stored);
    },
    checkDelete: guardDeletions(runtime),
    plugins: [adminRoutes(runtime), proxy.plugin],
    upgrade: proxy.upgrade,
  });
}
