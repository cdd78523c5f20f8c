import { SYSTEM_NAMESPACES } from '@flotilla/kinds/template';
import { ensureNamespaces } from '@flotilla/kube-server';
import { builtIn, newNamespace } from '@flotilla/kube/built-in';
import { Controller, type Ownership, type Runtime } from '@flotilla/runtime';
import { create } from '@flotilla/store';

/** Makes them now, and again if the store is emptied under a running service. */
export async function keepSystemNamespaces(runtime: Runtime, ownership: Ownership): Promise<void> {
  const namespaces = runtime.cache.view(builtIn.Namespace);
  await ensureNamespaces(runtime.objects, SYSTEM_NAMESPACES);
  // A new store has no leases either, and every key gets a turn when one is gained.
  new Controller(runtime, ownership, {
    name: 'system-namespaces',
    keys: () => SYSTEM_NAMESPACES,
    async reconcile(name, { commit }) {
      if (!namespaces.get(name)) await commit([create(builtIn.Namespace, newNamespace(name))]);
      return 'done';
    },
  });
}
