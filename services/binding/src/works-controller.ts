import { FlotillaError } from '@flotilla/base';
import { jsonEqual } from '@flotilla/base/json';
import { awaitsDecision, type Binding, kindBoundBy } from '@flotilla/kinds/binding';
import { isUp } from '@flotilla/kinds/cluster';
import { slotOf } from '@flotilla/kinds/template';
import { bindingKeyOf, manifestsOf } from '@flotilla/kinds/work';
import { identify, isConditionTrue, isTerminating, keyOf } from '@flotilla/kube';
import { onRuleChange } from '@flotilla/rpc';
import type { Interpreter } from '@flotilla/rules';
import { Controller, type Ownership, type Runtime } from '@flotilla/runtime';
import type { Ledger } from './ledger.ts';
import { changesTargeting, overrideSlotsCovering } from './overrides/index.ts';
import { renderFaultOf } from './rendering.ts';
import { workPlanner } from './works.ts';

const isRollingOut = (binding: Binding | undefined) => (binding?.status?.rollout?.phase ?? 'Complete') !== 'Complete';

/** Keeps one Work on each cluster that a binding names, and none elsewhere. */
export function renderWorks(runtime: Runtime, ownership: Ownership, ledger: Ledger, interpreter: Interpreter): void {
  const { bindings, snapshots, clusters, works, worksByBinding, bindingsByTemplate, bindingsByCluster } = ledger;
  const bindingsBySlot = bindings.index(({ spec }) => overrideSlotsCovering(spec.resource));

  const changesFor = workPlanner(ledger, interpreter);

  const controller = new Controller(runtime, ownership, {
    name: 'works',
    keys: () => [...bindings.keys(), ...worksByBinding.values(), ...ledger.histories.keys()],
    groupOf: (key) => kindBoundBy(bindings.get(key)),
    async reconcile(key, { commit }) {
      const { effects, againAt = Infinity } = await changesFor(key, runtime.clock.now());
      await commit(effects);
      const binding = bindings.get(key);
      const fault = binding && !isTerminating(binding) && renderFaultOf(binding);
      // A script or a webhook may fail for a reason that passes with no change here.
      if (fault) throw new FlotillaError('Invalid', fault);
      return { againAt };
    },
  });
  const enqueueAll = (some: Binding[]) => controller.enqueueAll(some.map(({ metadata }) => keyOf(metadata)));

  const inputsOf = (binding?: Binding) =>
    binding && [
      { ...binding.metadata, resourceVersion: undefined },
      awaitsDecision(binding),
      isConditionTrue(binding, 'Scheduled'),
      binding.status?.rollout,
    ];
  bindings.onChange(({ key, before, after }) => {
    if (!jsonEqual(inputsOf(before), inputsOf(after))) controller.enqueue(key);
  });
  snapshots.onChange(({ key }) => controller.enqueue(key));
  // A list may find one whose binding came and went unseen.
  ledger.histories.onChange(({ key, listed }) => listed && controller.enqueue(key, 'backlog'));
  works.onChange(({ object, before, after }) => {
    const key = bindingKeyOf(object);
    const isNews =
      before?.metadata.generation !== after?.metadata.generation ||
      !jsonEqual(before?.metadata.annotations, after?.metadata.annotations);
    const isOwn = !before && controller.hasJustWritten(key, after);
    if ((isNews && !isOwn) || isRollingOut(bindings.get(key ?? ''))) controller.enqueue(key);
    if (!after) for (const manifest of manifestsOf(object)) enqueueAll(bindingsByTemplate.get(identify(manifest)));
  });
  clusters.onChange((change) => {
    const { key, before, after } = change;
    if (!before || !after || isTerminating(before) !== isTerminating(after)) enqueueAll(bindingsByCluster.get(key));
    else if (changesTargeting(change)) {
      enqueueAll(
        bindingsByCluster
          .get(key)
          .filter((one) => one.status?.rollout ?? ledger.overrides.mayApplyTo(one.spec.resource)),
      );
    } else if (isUp(before) !== isUp(after)) enqueueAll(bindingsByCluster.get(key).filter(isRollingOut));
  });
  onRuleChange(runtime.cache, (concerns) =>
    enqueueAll(bindings.values().filter(({ spec }) => concerns(spec.resource))),
  );
  ledger.rolloutPolicies.onChange(({ before, after }) => {
    const slots = [before, after].flatMap((policy) => policy?.spec.resourceSelectors.map(slotOf) ?? []);
    // Urgently, since what is running must be recorded before the next edit comes.
    for (const { metadata } of slots.flatMap((slot) => bindingsBySlot.get(slot))) controller.enqueue(keyOf(metadata));
  });
  ledger.overrides.onChange((slot) => enqueueAll(bindingsBySlot.get(slot)));
}
