import { ensureNamespaces, type KubeServerOptions, serveKubernetes, startCleanup } from '@flotilla/kube-server';
import { CONTROL_PLANE_KINDS, PERMANENT_NAMESPACES } from '@flotilla/model';
import type { Runtime } from '@flotilla/runtime';
import { adminRoutes } from './admin/routes.ts';
import { KARMADA_COLUMNS } from './columns.ts';
import { checkDelete } from './deletion-guard.ts';

/** Returns the port that it listens on. */
export async function startApi(
  runtime: Runtime,
  options: Pick<KubeServerOptions, 'address' | 'tls' | 'gate'>,
): Promise<number> {
  await ensureNamespaces(runtime.objects, [...PERMANENT_NAMESPACES, 'karmada-system', 'karmada-cluster']);
  await startCleanup(runtime, CONTROL_PLANE_KINDS);
  return serveKubernetes(runtime, {
    ...options,
    kinds: CONTROL_PLANE_KINDS,
    columns: KARMADA_COLUMNS,
    checkDelete,
    plugin: adminRoutes(runtime),
  });
}
