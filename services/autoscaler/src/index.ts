// The autoscaler sets the replicas of templates: by their metrics, by the clock, and by what members have scaled to.
import type { Ports } from '@flotilla/runtime';

/** Replicas share namespaces, by name. */
const PARTITIONS = 16;

export async function startAutoscaler(
  ports: Ports<'cache' | 'controllers' | 'clock' | 'tasks' | 'metrics'>,
): Promise<void> {
  await ports.controllers.start('autoscaler', { partitions: PARTITIONS });
}
