import { jsonEqual } from '@flotilla/base/json';
import { type Binding, ResourceBinding } from '@flotilla/kinds/binding';
import { slotOf, slotsCovering } from '@flotilla/kinds/template';
import { identify, identityOf, isTerminating, type KubeObject, matchesLabels, referenceTo } from '@flotilla/kube';
import { Controller, type Effect, type Ownership, type Runtime } from '@flotilla/runtime';
import { isOnItsWayOut } from '../bindings.ts';
import type { Registry } from '../registry.ts';
import { attach, detach, isAttached, whereabouts } from './attach.ts';
import { dependenciesOf } from './list.ts';

/** Sends each object, by its identity, wherever the workloads that need it are. */
export function attachDependencies(runtime: Runtime, ownership: Ownership, registry: Registry): void {
  const { templates, bindingsByTemplate, templatesBySlot } = registry;
  const bindings = runtime.cache.view(ResourceBinding);
  const parentsBySlot = bindings.index((binding) => dependenciesOf(binding).map(slotOf));
  const attached = bindings.index((binding) => (isAttached(binding) ? [identityOf(binding.spec.resource)] : []));

  function parentsOf(template: KubeObject): Binding[] {
    const { name, labels } = template.metadata;
    const needsIt = (slot: string) => (parent: Binding) =>
      identityOf(parent.spec.resource) !== identify(template) &&
      dependenciesOf(parent).some(
        (one) => slotOf(one) === slot && (one.name ? one.name === name : matchesLabels(one.labelSelector, labels)),
      );
    const slots = slotsCovering(referenceTo(template));
    return [...new Set(slots.flatMap((slot) => parentsBySlot.get(slot).filter(needsIt(slot))))];
  }

  function changesFor(identity: string): Effect[] {
    const template = templates.find(identity)?.object;
    const binding =
      attached.get(identity)[0] ??
      registry.bindingFor(identity) ??
      bindingsByTemplate.get(identity).find(({ metadata }) => metadata.namespace);
    if (binding && isOnItsWayOut(binding, template)) return [];
    // An orphaned binding is left as its user asked.
    if (!template || isTerminating(template)) return [];
    const parents = parentsOf(template);
    if (parents.length === 0) return binding && isAttached(binding) ? detach(binding) : [];
    return registry.whyNotTemplate(template) ? [] : attach(template, registry.berthFor(template, binding), parents);
  }

  const neededIn = (slot: string) => templatesBySlot.get(slot).map(identify);
  const controller = new Controller(runtime, ownership, {
    name: 'dependencies',
    keys: () => [...[...parentsBySlot.values()].flatMap(neededIn), ...attached.values()],
    async reconcile(identity, { commit }) {
      await commit(changesFor(identity));
      return 'done';
    },
  });

  const mayBeNeeded = (slots: string[]) => slots.some((slot) => parentsBySlot.has(slot));
  templates.all.onChange(({ object }) => {
    if (mayBeNeeded(slotsCovering(referenceTo(object)))) controller.enqueue(identify(object));
  });

  function wishesOf(parent: Binding | undefined) {
    if (!parent?.spec.propagateDeps) return undefined;
    const { conflictResolution, preserveResourcesOnDeletion } = parent.spec;
    const handling = [parent.metadata.uid, conflictResolution, preserveResourcesOnDeletion];
    return { dependencies: dependenciesOf(parent), clusters: whereabouts(parent), handling };
  }
  bindings.onChange(({ object, before, after }) => {
    const { resource } = object.spec;
    if (isAttached(object) || mayBeNeeded(slotsCovering(resource))) controller.enqueue(identityOf(resource));
    const wishes = [before, after].map(wishesOf);
    if (jsonEqual(wishes[0], wishes[1])) return;
    for (const dependency of wishes.flatMap((one) => one?.dependencies ?? [])) {
      for (const identity of neededIn(slotOf(dependency))) controller.enqueue(identity);
    }
  });
}
