import {
  awaitsDecision,
  type Binding,
  BINDING_KINDS,
  bindingKindOf,
  Cluster,
  conditionOf,
  jsonEqual,
  keyOf,
  whyNotScheduled,
} from '@flotilla/model';
import { Controller, type Ownership, type Runtime } from '@flotilla/runtime';
import { put } from '@flotilla/store';
import { decide } from './decision/decide.ts';
import { fleetOf } from './decision/fleet.ts';
import { withDecision } from './record.ts';

/** All that the filters read of a cluster. */
const eligibilityOf = (cluster?: Cluster) =>
  cluster && [
    cluster.metadata.labels,
    cluster.metadata.deletionTimestamp,
    cluster.spec,
    cluster.status?.apiEnablements,
  ];

const needsDecision = (binding: Binding) => awaitsDecision(binding) || !conditionOf(binding, 'Scheduled');

/** Decides bindings on its own: when one changes, and when the fleet does in a way that could matter. */
export function scheduleBindings(runtime: Runtime, leadership: Ownership): void {
  const { cache, clock } = runtime;
  const bindings = cache.view(...BINDING_KINDS);
  const clusters = cache.view(Cluster);
  const byOutcome = bindings.index((binding) => [conditionOf(binding, 'Scheduled')?.reason]);

  const controller = new Controller(runtime, leadership, {
    name: 'scheduler',
    keys: () => bindings.keys(),
    async reconcile(key, { commit }) {
      const binding = bindings.get(key);
      if (!binding || whyNotScheduled(binding)) return 'done';
      const decision = decide(binding, fleetOf(clusters.values()));
      await commit([
        put(bindingKindOf(binding.metadata), binding, withDecision(binding, binding, decision, clock.now())),
      ]);
      return 'done';
    },
  });

  bindings.onChange(({ key, before, after }) => {
    // One that arrives decided, from an RPC, is looked at too: the fleet may have changed while it was being written.
    if (after && (before?.metadata.generation !== after.metadata.generation || needsDecision(after))) {
      controller.enqueue(key);
    }
  });
  clusters.onChange(({ before, after }) => {
    if (!jsonEqual(eligibilityOf(before), eligibilityOf(after))) controller.enqueueAll(bindings.keys());
    else if (!jsonEqual(before?.status?.resourceSummary, after?.status?.resourceSummary)) {
      const waiting = [...byOutcome.get('Unschedulable'), ...byOutcome.get('NoClusterFit')];
      controller.enqueueAll(waiting.map(({ metadata }) => keyOf(metadata)));
    }
  });
}
