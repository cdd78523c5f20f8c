import { deleted, watch } from '@flotilla/controller';
import { SYSTEM_NAMESPACES } from '@flotilla/kinds/template';
import { builtIn, newNamespace } from '@flotilla/kube/built-in';
import type { Cache, StoreController } from '@flotilla/runtime';
import { create } from '@flotilla/store';

/** Makes one again that has been deleted, or lost with the store's contents. */
export function systemNamespacesController(cache: Cache): StoreController {
  const namespaces = cache.view(builtIn.Namespace);
  return {
    name: 'system-namespaces',
    keys: () => SYSTEM_NAMESPACES,
    watches: [
      watch(namespaces)
        .when(deleted)
        .when(({ key }) => SYSTEM_NAMESPACES.includes(key)),
    ],
    async reconcile(name, { commit }) {
      if (!namespaces.get(name)) await commit([create(builtIn.Namespace, newNamespace(name))]);
    },
  };
}
