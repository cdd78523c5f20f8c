import type { KubeObject } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';
import { type Cache, Inventory, type StoreController } from '@flotilla/runtime';
import { containerControllers } from './containers.ts';
import { garbageCollector } from './owners.ts';

/** The controllers that finish deletions. */
export function cleanupControllers(
  cache: Cache,
  kinds: readonly Kind[],
  isProtected: (object: KubeObject) => boolean = () => false,
): StoreController[] {
  const inventory = new Inventory(cache, kinds);
  return [garbageCollector(inventory, isProtected), ...containerControllers(cache, inventory, isProtected)];
}
