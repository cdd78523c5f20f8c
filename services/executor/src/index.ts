import { Ownership, type Runtime } from '@flotilla/runtime';
import { manageClusterLifecycles } from './clusters/lifecycle.ts';
import { monitorClusters } from './clusters/monitor.ts';
import { type ExecutorOptions, openMembers } from './members.ts';

/** Replicas share clusters, by name. */
const PARTITIONS = 16;

export async function startExecutor(runtime: Runtime, options: ExecutorOptions): Promise<void> {
  const ownership = await Ownership.start(runtime, 'executor', PARTITIONS);
  const members = openMembers(runtime, ownership, options);
  manageClusterLifecycles(runtime, ownership, members.worksByCluster);
  monitorClusters(runtime, ownership, members);
}
