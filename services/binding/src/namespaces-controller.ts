import { hasCode } from '@flotilla/base';
import { jsonEqual } from '@flotilla/base/json';
import { type Exclusions, whyNotEverywhere } from '@flotilla/kinds/template';
import { manifestsOf, Work } from '@flotilla/kinds/work';
import { isOwnedBy, isTerminating, referenceTo, warningEvent } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { Controller, type Ownership, type Runtime } from '@flotilla/runtime';
import { put, unchanged } from '@flotilla/store';
import type { Ledger } from './ledger.ts';
import { OverrideFailed } from './overrides/apply.ts';
import { changesTargeting, overrideSlotsCovering } from './overrides/index.ts';
import { renderForNamespace } from './render.ts';

/** Sends each namespace to every cluster, with no binding. Its Works are owned by it, and are collected when it goes. */
export function propagateNamespaces(
  runtime: Runtime,
  ownership: Ownership,
  ledger: Ledger,
  exclusions: Exclusions,
): void {
  const namespaces = runtime.cache.view(builtIn.Namespace);
  const byOverrideSlot = namespaces.index((namespace) => overrideSlotsCovering(referenceTo(namespace)));

  const controller = new Controller(runtime, ownership, {
    name: 'namespaces',
    keys: () => namespaces.keys(),
    async reconcile(name, { commit, tell }) {
      const namespace = namespaces.get(name);
      if (!namespace || whyNotEverywhere(namespace, exclusions)) return 'done';
      const slots = ledger.clusters
        .keys()
        .filter(ledger.isOpen)
        .map((cluster) => ledger.slotFor(cluster, namespace));
      const ours = slots.filter(({ stored }) => !stored || (isOwnedBy(stored, namespace) && !isTerminating(stored)));
      const writes = ours.flatMap((slot) => {
        try {
          return [put(Work, slot.stored, renderForNamespace(namespace, slot))];
        } catch (error) {
          if (!hasCode(error, 'Invalid')) throw error;
          const event = warningEvent(namespace, 'ApplyOverridePolicyFailed', `for ${slot.cluster}: ${error.message}`);
          tell({ ...event, related: error instanceof OverrideFailed ? referenceTo(error.policy) : undefined });
          return [];
        }
      });
      await commit([unchanged(builtIn.Namespace, namespace), ...writes]);
      return 'done';
    },
  });

  namespaces.onChange(({ key }) => controller.enqueue(key));
  ledger.clusters.onChange((change) => {
    const isAnother = change.before?.metadata.uid !== change.after?.metadata.uid;
    if (isAnother || changesTargeting(change)) controller.enqueueAll(namespaces.keys());
  });
  ledger.overrides.onChange((slot) =>
    controller.enqueueAll(byOverrideSlot.get(slot).map(({ metadata }) => metadata.name)),
  );
  const specOf = (work?: Work) => work && [{ ...work.metadata, resourceVersion: undefined }, work.spec];
  ledger.works.onChange(({ object, before, after }) => {
    for (const { kind, metadata } of manifestsOf(object)) {
      // A turn renders the namespace for every cluster, which is too much for each report of one.
      if (kind === 'Namespace' && !jsonEqual(specOf(before), specOf(after))) controller.enqueue(metadata.name);
    }
  });
}
