import { jsonEqual } from '@flotilla/base/json';
import { versionsIn, watch } from '@flotilla/controller';
import type { Binding } from '@flotilla/kinds/binding';
import { selectorKeyOf, selectorKeysFor } from '@flotilla/kinds/template';
import {
  identify,
  identityOf,
  isTerminating,
  type KubeObject,
  matchesLabels,
  type ObjectReference,
  referenceTo,
} from '@flotilla/kube';
import type { Effect, StoreController } from '@flotilla/runtime';
import { isOrphanedOrDeleted } from '../bindings.ts';
import type { Caches } from '../caches.ts';
import { dependenciesOf } from '../dependency-lists/list.ts';
import { attach, clustersRunning, detach, isAttached } from './plan.ts';

/** What a workload asks of its dependencies. */
function demandsOf(parent: Binding | undefined) {
  if (!parent?.spec.propagateDeps) return undefined;
  const { conflictResolution, preserveResourcesOnDeletion } = parent.spec;
  const handling = [parent.metadata.uid, conflictResolution, preserveResourcesOnDeletion];
  return { dependencies: dependenciesOf(parent), clusters: clustersRunning(parent), handling };
}

/** Sends each object, by its identity, wherever the workloads that need it are. */
export function dependenciesController(caches: Caches): StoreController {
  const { templates, namespacedBindings: bindings, bindingsByTemplate, templatesBySelectorKey } = caches;
  const parentsBySelectorKey = bindings.indexBySpec((binding) => dependenciesOf(binding).map(selectorKeyOf));
  const attached = bindings.indexBySpec((binding) => (isAttached(binding) ? [identityOf(binding.spec.resource)] : []));

  function parentsOf(template: KubeObject): Binding[] {
    const { name, labels } = template.metadata;
    const needsIt = (selectorKey: string) => (parent: Binding) =>
      identityOf(parent.spec.resource) !== identify(template) &&
      dependenciesOf(parent).some(
        (one) =>
          selectorKeyOf(one) === selectorKey &&
          (one.name ? one.name === name : matchesLabels(one.labelSelector, labels)),
      );
    const selectorKeys = selectorKeysFor(referenceTo(template));
    return [
      ...new Set(
        selectorKeys.flatMap((selectorKey) => parentsBySelectorKey.get(selectorKey).filter(needsIt(selectorKey))),
      ),
    ];
  }

  function changesFor(identity: string): Effect[] {
    const template = templates.find(identity)?.object;
    const binding =
      attached.get(identity)[0] ??
      caches.bindingFor(identity) ??
      bindingsByTemplate.get(identity).find(({ metadata }) => metadata.namespace);
    if (binding && isOrphanedOrDeleted(binding, template)) return [];
    // An orphaned binding is left as its user asked.
    if (!template || isTerminating(template)) return [];
    const parents = parentsOf(template);
    if (parents.length === 0) return binding && isAttached(binding) ? detach(binding) : [];
    return caches.whyNotTemplate(template) ? [] : attach(template, caches.bindingStateOf(template, binding), parents);
  }

  const ifNeeded = (reference: ObjectReference) =>
    selectorKeysFor(reference).some((selectorKey) => parentsBySelectorKey.has(selectorKey))
      ? identityOf(reference)
      : undefined;
  const neededBy = (parent: Binding) =>
    dependenciesOf(parent).flatMap((one) => templatesBySelectorKey.get(selectorKeyOf(one)));

  return {
    name: 'dependencies',
    for: watch(templates.all).to(({ object }) => ifNeeded(referenceTo(object))),
    owns: [watch(bindings).to(({ object }) => (isAttached(object) ? identityOf : ifNeeded)(object.spec.resource))],
    watches: [
      watch(bindings)
        .when(({ before, after }) => !jsonEqual(demandsOf(before), demandsOf(after)))
        .to((change) => versionsIn(change).flatMap(neededBy).map(identify)),
    ],
    reconcile: (identity, { commit }) => commit(changesFor(identity)),
  };
}
