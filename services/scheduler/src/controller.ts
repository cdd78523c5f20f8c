import { jsonEqual } from '@flotilla/base/json';
import { awaitsDecision, type Binding, bindingKindOf, whyNotScheduled } from '@flotilla/kinds/binding';
import { conditionOf, isConditionTrue, keyOf } from '@flotilla/kube';
import { Controller, type Ownership, type Runtime } from '@flotilla/runtime';
import { put } from '@flotilla/store';
import { eventsOf, redecided } from './record.ts';
import { changesEligibility, mattersTo, mayHaveMoreRoom } from './world/cluster-changes.ts';
import { GROUP_RULES, groupKeyOf } from './world/groups.ts';
import type { LiveWorld } from './world/live-world.ts';

const needsDecision = (binding: Binding) => awaitsDecision(binding) || !conditionOf(binding, 'Scheduled');

/** No change of room or of its peers could undo its placement. */
const restsOnFleetAlone = (binding: Binding) =>
  isConditionTrue(binding, 'Scheduled') && !awaitsDecision(binding) && !binding.spec.workloadAffinityGroups;

/** Decides bindings on its own: when one changes, and when the fleet does in a way that could matter to it. */
export function scheduleBindings(runtime: Runtime, leadership: Ownership, world: LiveWorld): void {
  const { bindings, clusters } = world;
  const byScheduled = bindings.index((binding) => [conditionOf(binding, 'Scheduled')?.status]);
  const byGroup = bindings.index((binding) => GROUP_RULES.map((rule) => groupKeyOf(binding, rule)));

  const controller = new Controller(runtime, leadership, {
    name: 'scheduler',
    keys: () => bindings.keys(),
    priorityOf: (key) => bindings.get(key)?.spec.schedulePriority?.priority ?? 0,
    async reconcile(key, { commit }) {
      const binding = bindings.get(key);
      if (!binding || whyNotScheduled(binding)) return 'done';
      const decided = redecided(binding, binding, world);
      if (jsonEqual(decided, binding)) return 'done';
      const release = world.promise(decided);
      await commit([put(bindingKindOf(binding.metadata), binding, decided), ...eventsOf(binding, decided)]).finally(
        release,
      );
      return 'done';
    },
  });
  const enqueueAll = (some: readonly Binding[]) => controller.enqueueAll(some.map(({ metadata }) => keyOf(metadata)));

  // One summary can free the room of a thousand bindings at once, and one sweep answers them all.
  let sweep: Promise<void> | undefined;
  function retryUnplaced(): void {
    sweep ??= Promise.resolve().then(() => {
      sweep = undefined;
      enqueueAll(byScheduled.get('False'));
    });
  }

  world.listener = { onRoomFreed: retryUnplaced, onGroupChanged: (group) => enqueueAll(byGroup.get(group)) };
  bindings.onChange(({ key, before, after }) => {
    if (!after || (!before?.spec.clusters && restsOnFleetAlone(after) && world.hasJustDecided(after))) return;
    // One that arrives decided is looked at too: the world may have changed while the decision was being written.
    const isNewVerdict = conditionOf(before ?? {}, 'Scheduled')?.status !== conditionOf(after, 'Scheduled')?.status;
    const isNewDemand = !jsonEqual(before?.status?.provedRequirements, after.status?.provedRequirements);
    if (
      isNewVerdict ||
      isNewDemand ||
      before?.metadata.generation !== after.metadata.generation ||
      needsDecision(after)
    ) {
      controller.enqueue(key);
    }
  });
  clusters.onChange(({ before, after }) => {
    if (changesEligibility(before, after)) enqueueAll(bindings.values().filter(mattersTo(before, after)));
    if (before && after && mayHaveMoreRoom(before, after)) retryUnplaced();
  });
}
