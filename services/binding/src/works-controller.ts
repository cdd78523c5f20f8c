import {
  awaitsDecision,
  type Binding,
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
import { bindingKeyOf, isSuspendedOn, renderForBinding } from './render.ts';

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
    const removing = (some: Work[]) => some.map((work) => remove(Work, work));
    if (!binding) return [...removing(existing), absent(kind, name)];
    if (isTerminating(binding)) {
      return [...removing(existing), put(kind, binding, withoutFinalizer(binding, kind.finalizer))];
    }
    // Rendering now would send the new template with the old shares.
    if (awaitsDecision(binding)) return [];

    const template = ledger.templateOf(binding);
    const targets = ledger.targetsOf(binding);
    const isWanted = (work: Work) =>
      template !== undefined &&
      manifestsOf(work).some((manifest) => identify(manifest) === identify(template)) &&
      (targets.some((target) => target.name === clusterOf(work)) || isSuspendedOn(binding, clusterOf(work)));
    const deliveries = template ? await Promise.all(targets.map((target) => deliver(binding, template, target))) : [];
    return [unchanged(kind, binding), ...deliveries.flat(), ...removing(existing.filter((work) => !isWanted(work)))];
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
