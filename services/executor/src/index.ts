// The executor is in touch with the members: it probes each, and runs `libs/delivery` for it over the store.
import { DEFAULT_PROBE_SETTINGS } from '@flotilla/delivery';
import { PARTITIONS, type Ports } from '@flotilla/runtime';
import { openCaches } from './caches.ts';
import { clusterLifecycleController } from './cluster-lifecycle/controller.ts';
import { clustersController } from './clusters/controller.ts';
import { type ConnectionOptions, Connections } from './connections.ts';
import { credentialsController } from './credentials/controller.ts';
import { measureCopies } from './metrics.ts';
import { quotasController } from './quotas/controller.ts';
import { withdrawalsController } from './withdrawals/controller.ts';

export async function startExecutor(
  ports: Ports<'cache' | 'controllers' | 'clock' | 'tasks' | 'metrics'>,
  options: ConnectionOptions,
  settings = DEFAULT_PROBE_SETTINGS,
): Promise<void> {
  const { cache, clock } = ports;
  // Replicas share clusters, by name.
  const manager = await ports.controllers.start('executor', { partitions: PARTITIONS });
  const caches = openCaches(cache, manager.sharding);
  const connections = new Connections(ports, manager, caches, options);
  measureCopies(ports, caches.works);
  manager.add(clusterLifecycleController(caches));
  manager.add(clustersController(caches, connections, settings, clock));
  manager.add(credentialsController(ports, caches, manager.sharding, options.connect));
  manager.add(quotasController(caches, connections));
  manager.add(withdrawalsController(caches, clock));
}
