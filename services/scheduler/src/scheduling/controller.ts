import { type Change, changed, keysOf, watch } from '@flotilla/controller';
import {
  awaitsDecision,
  type Binding,
  clustersKeeping,
  isScaledByMembers,
  whyNotScheduled,
} from '@flotilla/kinds/binding';
import { conditionOf, generationOf, isConditionTrue, isTerminating } from '@flotilla/kube';
import type { StoreController } from '@flotilla/runtime';
import { eligibilityChanged, mattersTo, mayHaveMoreRoom } from '../cache/cluster-changes.ts';
import { GROUP_RULES, groupKeyOf } from '../cache/groups.ts';
import type { SchedulerCache } from '../cache/scheduler-cache.ts';
import { commitDecision } from '../commit.ts';
import { podNamespaceOf } from '../decision/room/quota-demand.ts';
import { judgedInPlace } from '../quotas/resize.ts';
import { redecided } from '../record.ts';

const needsDecision = (binding: Binding) => awaitsDecision(binding) || !conditionOf(binding, 'Scheduled');

/** No change of room or of its peers could undo its placement. */
const restsOnFleetAlone = (binding: Binding) =>
  isConditionTrue(binding, 'Scheduled') && !awaitsDecision(binding) && !binding.spec.workloadAffinityGroups;

const inputsChanged = changed((binding: Binding) => [
  generationOf(binding),
  isScaledByMembers(binding),
  // One that arrives decided is looked at too: the fleet may have changed while the decision was being written.
  conditionOf(binding, 'Scheduled')?.status,
  binding.status?.quotaExceeded,
  binding.status?.provedRequirements,
  clustersKeeping(binding.status?.job),
]);

/** Decides bindings on its own: when one changes, and when the fleet does in a way that could matter to it. */
export function schedulingController(state: SchedulerCache): StoreController {
  const { bindings, clusters, enforcer } = state;
  const byScheduled = bindings.index((binding) => [conditionOf(binding, 'Scheduled')?.status]);
  const unplacedIn = bindings.index((binding) =>
    conditionOf(binding, 'Scheduled')?.status === 'False' ? [podNamespaceOf(binding)] : [],
  );
  const byGroup = bindings.indexBySpec((binding) => GROUP_RULES.map((rule) => groupKeyOf(binding, rule)));
  const refusedIn = bindings.index(({ metadata, status }) => [status?.quotaExceeded && metadata.namespace]);
  const unplaced = () => keysOf(byScheduled.get('False'));

  function mayNeedDecision(change: Change<Binding>): boolean {
    const { before, after } = change;
    if (!after || (!before?.spec.clusters && restsOnFleetAlone(after) && state.hasJustDecided(after))) return false;
    return inputsChanged(change) || needsDecision(after);
  }

  return {
    name: 'scheduler',
    for: watch(bindings).when(mayNeedDecision),
    watches: [
      watch(clusters)
        .when(eligibilityChanged)
        .toAll((change) => keysOf(bindings.values().filter(mattersTo(change)))),
      watch(clusters).when(mayHaveMoreRoom).toAll(unplaced),
      watch(state.roomFreed).toAll(unplaced),
      watch(state.quotaReports).toAll(({ object }) => keysOf(unplacedIn.get(object.metadata.namespace ?? ''))),
      watch(state.groupChanges).toAll(({ group }) => keysOf(byGroup.get(group))),
      watch(enforcer.freed).toAll(({ namespace }) => keysOf(refusedIn.get(namespace))),
    ],
    priorityOf: (key) => bindings.get(key)?.spec.schedulePriority?.priority ?? 0,
    async reconcile(key, context) {
      const binding = bindings.get(key);
      if (!binding || isTerminating(binding)) return;
      const decided = whyNotScheduled(binding) ? judgedInPlace(binding, state) : redecided(binding, binding, state);
      await commitDecision(state, binding, decided, [], context);
    },
  };
}
