import type { KubeObject } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';
import { Inventory, Ownership, type Runtime } from '@flotilla/runtime';
import { emptyDeletedContainers } from './containers.ts';
import { collectGarbage } from './owners.ts';

/** Runs the controllers that finish deletions. One replica does so at a time, under the lease that this returns. */
export async function startCleanup(
  runtime: Runtime,
  kinds: readonly Kind[],
  isProtected: (object: KubeObject) => boolean = () => false,
): Promise<Ownership> {
  const inventory = new Inventory(runtime.cache, kinds);
  const ownership = await Ownership.start(runtime, 'api', 1);
  collectGarbage(runtime, ownership, inventory, isProtected);
  emptyDeletedContainers(runtime, ownership, inventory, isProtected);
  return ownership;
}
