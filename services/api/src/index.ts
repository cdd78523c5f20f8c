import { ensureNamespaces, type KubeServerOptions, serveKubernetes, startCleanup } from '@flotilla/kube-server';
import type { ScriptPool } from '@flotilla/lua';
import { CLUSTER_NAMESPACE, CONTROL_PLANE_KINDS, isProtected, PERMANENT_NAMESPACES } from '@flotilla/model';
import type { Runtime } from '@flotilla/runtime';
import { adminRoutes } from './admin/routes.ts';
import { KARMADA_COLUMNS } from './columns.ts';
import { guardDeletions } from './deletion-guard.ts';
import { expireEvents } from './event-expiry.ts';
import { admitScripts } from './script-admission.ts';

/** Returns the port that it listens on. */
export async function startApi(
  runtime: Runtime,
  options: Pick<KubeServerOptions, 'address' | 'tls' | 'gate'>,
  scripts: ScriptPool,
): Promise<number> {
  await ensureNamespaces(runtime.objects, [...PERMANENT_NAMESPACES, 'karmada-system', CLUSTER_NAMESPACE]);
  expireEvents(runtime, await startCleanup(runtime, CONTROL_PLANE_KINDS, isProtected));
  return serveKubernetes(runtime, {
    ...options,
    kinds: CONTROL_PLANE_KINDS,
    columns: KARMADA_COLUMNS,
    checkWrite: admitScripts(runtime, scripts),
    checkDelete: guardDeletions(runtime),
    plugin: adminRoutes(runtime),
  });
}
