import type { Kind } from '@flotilla/model';
import { Inventory, Ownership, type Runtime } from '@flotilla/runtime';
import { emptyDeletedContainers } from './containers.ts';
import { collectGarbage } from './owners.ts';

/** Runs the controllers that finish deletions. One replica does so at a time. */
export async function startCleanup(runtime: Runtime, kinds: readonly Kind[]): Promise<void> {
  const inventory = new Inventory(runtime.cache, kinds);
  const ownership = await Ownership.start(runtime, 'api', 1);
  collectGarbage(runtime, ownership, inventory);
  emptyDeletedContainers(runtime, ownership, inventory);
}
