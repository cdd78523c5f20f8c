// The search service caches what ResourceRegistries select, and answers queries from memory.
import type { MemberWatches } from '@flotilla/members';
import type { Ports } from '@flotilla/runtime';

/** Replicas share clusters, by name. */
const PARTITIONS = 16;

export async function startSearch(ports: Ports<'controllers'>, _watches: MemberWatches): Promise<void> {
  await ports.controllers.start('search', { partitions: PARTITIONS });
}
