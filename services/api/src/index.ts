import { ensureNamespaces, type KubeServerOptions, serveKubernetes, startCleanup } from '@flotilla/kube-server';
import { CONTROL_PLANE_KINDS, PERMANENT_NAMESPACES } from '@flotilla/model';
import type { Runtime } from '@flotilla/runtime';
import { KARMADA_COLUMNS } from './columns.ts';
import { checkDelete } from './deletion-guard.ts';

/** Makes the namespaces that a control plane starts with, and runs the controllers that finish deletions. */
export async function startHousekeeping(runtime: Runtime): Promise<void> {
  await ensureNamespaces(runtime.objects, [...PERMANENT_NAMESPACES, 'karmada-system', 'karmada-cluster']);
  await startCleanup(runtime, CONTROL_PLANE_KINDS);
}

/** Returns the port that it listens on. */
export async function startApi(
  runtime: Runtime,
  options: Pick<KubeServerOptions, 'address' | 'tls' | 'gate'>,
): Promise<number> {
  await startHousekeeping(runtime);
  return serveKubernetes(runtime, { ...options, kinds: CONTROL_PLANE_KINDS, columns: KARMADA_COLUMNS, checkDelete });
}
