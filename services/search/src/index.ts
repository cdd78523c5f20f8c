// The search service caches what ResourceRegistries select, and answers the api's queries from memory.
import type { MemberWatches } from '@flotilla/members';
import { InspectRegistry, ListCached, type RpcClient, type RpcHost } from '@flotilla/rpc';
import { PARTITIONS, type Ports } from '@flotilla/runtime';
import { inspectRegistry, listCached } from './answers.ts';
import { Caches } from './cache/caches.ts';
import { cachesController } from './cache/controller.ts';
import { openListers } from './listers.ts';
import { measureCaches } from './metrics.ts';
import { statusController } from './status/controller.ts';

export async function startSearch(
  ports: Ports<'cache' | 'clock' | 'controllers' | 'log' | 'metrics' | 'tasks'>,
  host: RpcHost,
  rpc: RpcClient,
  watches: MemberWatches,
): Promise<void> {
  const [listers, caches] = [openListers(ports.cache), new Caches(ports.clock, watches)];
  host.handle(ListCached, (request) => Promise.resolve(listCached(caches, request)));
  host.handle(InspectRegistry, (request) => Promise.resolve(inspectRegistry(caches, request)));
  measureCaches(ports, caches);
  // Replicas share clusters and registries, by name.
  const manager = await ports.controllers.start('search', { partitions: PARTITIONS, address: host.address });
  manager.add(cachesController(ports, listers, manager.sharding, caches));
  manager.add(statusController(ports, listers, manager.sharding, caches, rpc));
}
