import {
  awaitsDecision,
  type Binding,
  bindingKeyOf,
  bindingKindOf,
  clusterOf,
  identify,
  type Interpreter,
  isTerminating,
  jsonEqual,
  keyOf,
  type KubeObject,
  manifestsOf,
  parseKey,
  type TargetCluster,
  withoutFinalizer,
  Work,
} from '@flotilla/model';
import { Controller, type Ownership, type Runtime } from '@flotilla/runtime';
import { absent, type Operation, put, remove, unchanged } from '@flotilla/store';
import type { Ledger } from './ledger.ts';
import { handlingOn, isSuspendedOn, renderForBinding } from './render.ts';

/** The next step for a Work that is no longer wanted. It must know whether to preserve its copy before it is removed. */
function retire(binding: Binding, work: Work, isHeldBack: boolean): Operation {
  const spec = { ...work.spec, ...handlingOn(binding, clusterOf(work)) };
  const isTold = spec.preserveResourcesOnDeletion === work.spec.preserveResourcesOnDeletion;
  return isTold && !isHeldBack ? remove(Work, work) : put(Work, work, { ...work, spec });
}

/** Keeps one Work on each cluster that a binding names, and none elsewhere. */
export function renderWorks(runtime: Runtime, ownership: Ownership, ledger: Ledger, interpreter: Interpreter): void {
  const { bindings, snapshots, clusters, works, worksByBinding, bindingsByTemplate, bindingsByCluster } = ledger;

  async function deliver(binding: Binding, template: KubeObject, target: TargetCluster): Promise<Operation[]> {
    const slot = ledger.slotFor(target.name, template);
    // Another binding delivers this object there, or an earlier copy is still being removed.
    if (slot.stored && (isTerminating(slot.stored) || bindingKeyOf(slot.stored) !== keyOf(binding.metadata))) return [];
    return [put(Work, slot.stored, await renderForBinding(interpreter, binding, template, target, slot))];
  }

  async function changesFor(key: string): Promise<Operation[]> {
    const name = parseKey(key);
    const [kind, binding, existing] = [bindingKindOf(name), bindings.get(key), worksByBinding.get(key)];
    if (!binding) return [...existing.map((work) => remove(Work, work)), absent(kind, name)];
    if (isTerminating(binding)) {
      const steps = existing.map((work) => retire(binding, work, false));
      const isDone = steps.every(({ type }) => type === 'remove');
      return isDone ? [...steps, put(kind, binding, withoutFinalizer(binding, kind.finalizer))] : steps;
    }
    // Rendering now would send the new template with the old shares.
    if (awaitsDecision(binding)) return [];

    const template = ledger.templateOf(binding);
    const targets = ledger.targetsOf(binding);
    const carriesTemplate = (work: Work) =>
      manifestsOf(work).some((manifest) => template && identify(manifest) === identify(template));
    const leftovers = existing
      .filter((work) => !carriesTemplate(work) || !targets.some((target) => target.name === clusterOf(work)))
      .map((work) => retire(binding, work, carriesTemplate(work) && isSuspendedOn(binding, clusterOf(work))));
    const deliveries = template ? await Promise.all(targets.map((target) => deliver(binding, template, target))) : [];
    return [unchanged(kind, binding), ...deliveries.flat(), ...leftovers];
  }

  const controller = new Controller(runtime, ownership, {
    name: 'works',
    keys: () => [...bindings.keys(), ...worksByBinding.values()],
    async reconcile(key, { commit }) {
      await commit(await changesFor(key));
      return 'done';
    },
  });
  const enqueueAll = (some: Binding[]) => controller.enqueueAll(some.map(({ metadata }) => keyOf(metadata)));

  const inputsOf = (binding?: Binding) =>
    binding && [{ ...binding.metadata, resourceVersion: undefined }, awaitsDecision(binding)];
  bindings.onChange(({ key, before, after }) => {
    if (!jsonEqual(inputsOf(before), inputsOf(after))) controller.enqueue(key);
  });
  snapshots.onChange(({ key }) => controller.enqueue(key));
  works.onChange(({ object, before, after }) => {
    if (before?.metadata.generation !== after?.metadata.generation) controller.enqueue(bindingKeyOf(object));
    if (!after) for (const manifest of manifestsOf(object)) enqueueAll(bindingsByTemplate.get(identify(manifest)));
  });
  clusters.onChange(({ key, before, after }) => {
    if (!before || !after || isTerminating(before) !== isTerminating(after)) enqueueAll(bindingsByCluster.get(key));
  });
}
