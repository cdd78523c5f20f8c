import type { KubeObject } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';
import { type Cache, DynamicView, type StoreController } from '@flotilla/runtime';
import { containerControllers } from './containers.ts';
import { garbageCollector } from './owners.ts';

/** The controllers that finish deletions. */
export function cleanupControllers(
  cache: Cache,
  kinds: readonly Kind[],
  isProtected: (object: KubeObject) => boolean = () => false,
): StoreController[] {
  const allObjects = new DynamicView(cache, kinds);
  return [garbageCollector(allObjects, isProtected), ...containerControllers(cache, allObjects, kinds, isProtected)];
}
