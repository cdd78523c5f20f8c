import {
  builtIn,
  isOwnedBy,
  isSystemNamespace,
  isTerminating,
  type KubeObject,
  manifestsOf,
  own,
  Work,
} from '@flotilla/model';
import { Controller, type Ownership, type Runtime } from '@flotilla/runtime';
import { put, unchanged } from '@flotilla/store';
import type { Ledger } from './ledger.ts';
import { renderForNamespace } from './render.ts';

const SKIP = 'namespace.karmada.io/skip-auto-propagation';

function goesEverywhere(namespace: KubeObject): boolean {
  const { name, labels } = namespace.metadata;
  return (
    !isTerminating(namespace) &&
    name !== 'default' &&
    !isSystemNamespace(name) &&
    own(labels, SKIP)?.toLowerCase() !== 'true'
  );
}

/** Sends each namespace to every cluster, with no binding. Its Works are owned by it, and are collected when it goes. */
export function propagateNamespaces(runtime: Runtime, ownership: Ownership, ledger: Ledger): void {
  const namespaces = runtime.cache.view(builtIn.Namespace);

  const controller = new Controller(runtime, ownership, {
    name: 'namespaces',
    keys: () => namespaces.keys(),
    async reconcile(name, { commit }) {
      const namespace = namespaces.get(name);
      if (!namespace || !goesEverywhere(namespace)) return 'done';
      const slots = ledger.clusters
        .keys()
        .filter(ledger.isOpen)
        .map((cluster) => ledger.slotFor(cluster, namespace));
      const ours = slots.filter(({ stored }) => !stored || (isOwnedBy(stored, namespace) && !isTerminating(stored)));
      const writes = ours.map((slot) => put(Work, slot.stored, renderForNamespace(namespace, slot)));
      await commit([unchanged(builtIn.Namespace, namespace), ...writes]);
      return 'done';
    },
  });

  namespaces.onChange(({ key }) => controller.enqueue(key));
  ledger.clusters.onChange(({ before, after }) => {
    if (before?.metadata.uid !== after?.metadata.uid) controller.enqueueAll(namespaces.keys());
  });
  ledger.works.onChange(({ object }) => {
    for (const { kind, metadata } of manifestsOf(object)) if (kind === 'Namespace') controller.enqueue(metadata.name);
  });
}
