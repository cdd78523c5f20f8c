import {
  awaitsDecision,
  type Binding,
  bindingKeyOf,
  bindingKindOf,
  clusterOf,
  FlotillaError,
  hasCode,
  kindBoundBy,
  originOf,
  identify,
  type Interpreter,
  isTerminating,
  jsonEqual,
  keyOf,
  type KubeObject,
  manifestsOf,
  parseKey,
  withoutFinalizer,
  Work,
} from '@flotilla/model';
import { onRuleChange } from '@flotilla/rpc';
import { Controller, type Effect, type Ownership, type Runtime } from '@flotilla/runtime';
import { absent, type Operation, put, remove } from '@flotilla/store';
import type { Ledger } from './ledger.ts';
import { changesTargeting, overrideSlotsCovering } from './overrides/index.ts';
import { handlingOn, isSuspendedOn, renderForBinding } from './render.ts';
import { recordRendering, type Rendering, renderFaultOf } from './rendering.ts';

const told = (binding: Binding, work: Work): Work => ({
  ...work,
  spec: { ...work.spec, ...handlingOn(binding, clusterOf(work)) },
});

/** The next step for a Work that is no longer wanted. It must know whether to preserve its copy before it is removed. */
function retire(binding: Binding, work: Work, isHeldBack: boolean): Operation {
  // A dependency's binding forgets the wish of a workload in the very write that drops that workload's clusters.
  const keepsWish = originOf(binding) === 'dependency' && work.spec.preserveResourcesOnDeletion;
  const draft = keepsWish ? work : told(binding, work);
  const isTold = draft.spec.preserveResourcesOnDeletion === work.spec.preserveResourcesOnDeletion;
  return isTold && !isHeldBack ? remove(Work, work) : put(Work, work, draft);
}

/** Keeps one Work on each cluster that a binding names, and none elsewhere. */
export function renderWorks(runtime: Runtime, ownership: Ownership, ledger: Ledger, interpreter: Interpreter): void {
  const { bindings, snapshots, clusters, works, worksByBinding, bindingsByTemplate, bindingsByCluster } = ledger;
  const bindingsByOverrideSlot = bindings.index(({ spec }) => overrideSlotsCovering(spec.resource));

  async function renderOn(cluster: string, binding: Binding, template: KubeObject): Promise<Rendering[]> {
    const slot = ledger.slotFor(cluster, template);
    const { stored } = slot;
    if (stored && isTerminating(stored)) return [{ cluster }];
    // Another binding delivers this object there.
    if (stored && bindingKeyOf(stored) !== keyOf(binding.metadata)) return [];
    try {
      return [{ cluster, stored, work: await renderForBinding(interpreter, binding, template, slot) }];
    } catch (error) {
      if (!hasCode(error, 'Invalid')) throw error;
      // The manifest stays as it was, but a suspension must still reach it.
      return [{ cluster, stored, work: stored && told(binding, stored), fault: error.message }];
    }
  }

  async function changesFor(key: string): Promise<Effect[]> {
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
    const renderings = template
      ? (await Promise.all(targets.map((one) => renderOn(one, binding, template)))).flat()
      : [];
    const carriesTemplate = (work: Work) =>
      manifestsOf(work).some((manifest) => template && identify(manifest) === identify(template));
    // A move whose new copy cannot be made must not take the old one away.
    const lacksACopy = renderings.some(({ work }) => !work);
    const isHeldBack = (work: Work) => carriesTemplate(work) && (lacksACopy || isSuspendedOn(binding, clusterOf(work)));
    const leftovers = existing
      .filter((work) => !carriesTemplate(work) || !targets.includes(clusterOf(work)))
      .map((work) => retire(binding, work, isHeldBack(work)));
    return [...recordRendering(binding, renderings, runtime.clock.now()), ...leftovers];
  }

  const controller = new Controller(runtime, ownership, {
    name: 'works',
    keys: () => [...bindings.keys(), ...worksByBinding.values()],
    groupOf: (key) => kindBoundBy(bindings.get(key)),
    async reconcile(key, { commit }) {
      await commit(await changesFor(key));
      const binding = bindings.get(key);
      const fault = binding && !isTerminating(binding) && renderFaultOf(binding);
      // A script or a webhook may fail for a reason that passes with no change here.
      if (fault) throw new FlotillaError('Invalid', fault);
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
  clusters.onChange((change) => {
    const { key, before, after } = change;
    if (!before || !after || isTerminating(before) !== isTerminating(after)) enqueueAll(bindingsByCluster.get(key));
    else if (changesTargeting(change)) {
      enqueueAll(bindingsByCluster.get(key).filter(({ spec }) => ledger.overrides.mayApplyTo(spec.resource)));
    }
  });
  onRuleChange(runtime.cache, (concerns) =>
    enqueueAll(bindings.values().filter(({ spec }) => concerns(spec.resource))),
  );
  ledger.overrides.onChange((slot) => enqueueAll(bindingsByOverrideSlot.get(slot)));
}
