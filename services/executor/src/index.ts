import { Ownership, type Runtime } from '@flotilla/runtime';
import { manageClusterLifecycles } from './clusters/lifecycle.ts';
import { monitorClusters } from './clusters/monitor.ts';
import { DEFAULT_PROBE_SETTINGS } from './clusters/readiness.ts';
import { type ExecutorOptions, openMembers } from './members.ts';

export { DEFAULT_PROBE_SETTINGS, type ProbeSettings } from './clusters/readiness.ts';

/** Replicas share clusters, by name. */
const PARTITIONS = 16;

export async function startExecutor(
  runtime: Runtime,
  options: ExecutorOptions,
  settings = DEFAULT_PROBE_SETTINGS,
): Promise<void> {
  const ownership = await Ownership.start(runtime, 'executor', PARTITIONS);
  const members = openMembers(runtime, ownership, options);
  manageClusterLifecycles(runtime, ownership, members.worksByCluster);
  monitorClusters(runtime, ownership, members, settings);
}
