import { timestamp } from '@flotilla/base';
import { compareText } from '@flotilla/base/json';
import { type Binding, bindingKindOf } from '@flotilla/kinds/binding';
import { WorkloadRebalancer } from '@flotilla/kinds/rebalancer';
import { generationOf, identityOf, isTerminating, type ObjectReference } from '@flotilla/kube';
import { Controller, indexBindingsByTemplate, type Ownership, type Runtime } from '@flotilla/runtime';
import { type Operation, put, remove } from '@flotilla/store';

const WORKLOADS_PER_COMMIT = 50;

const sortKeyOf = ({ apiVersion, kind, namespace = '', name }: ObjectReference) =>
  [apiVersion, kind, namespace, name].join('\0');

/** The time of the last decision can be a second ahead, and the trigger must not be before it. */
function triggered(binding: Binding, now: number): Binding {
  const rescheduleTriggeredAt = timestamp(Math.max(now, Date.parse(binding.status?.lastScheduledTime ?? '') || 0));
  return { ...binding, spec: { ...binding.spec, rescheduleTriggeredAt } };
}

/** Triggers the next workloads that have no result yet, and records that in the same write, so that each moves once. */
function nextBatch(
  rebalancer: WorkloadRebalancer,
  bindingsOf: (workload: ObjectReference) => Binding[],
  now: number,
): Operation[] {
  const listed = new Map(rebalancer.spec.workloads.map((workload) => [sortKeyOf(workload), workload]));
  const settled = (rebalancer.status?.observedWorkloads ?? []).filter(
    ({ workload, result }) => result === 'Successful' || (result && listed.has(sortKeyOf(workload))),
  );
  for (const { workload } of settled) listed.delete(sortKeyOf(workload));
  const pending = [...listed.values()];
  const batch = pending.splice(0, WORKLOADS_PER_COMMIT);
  const results = batch.map((workload) =>
    bindingsOf(workload).length > 0
      ? { workload, result: 'Successful' }
      : { workload, result: 'Failed', reason: 'ReferencedBindingNotFound' },
  );
  const status = {
    observedGeneration: generationOf(rebalancer),
    observedWorkloads: [...settled, ...results, ...pending.map((workload) => ({ workload }))].sort((a, b) =>
      compareText(sortKeyOf(a.workload), sortKeyOf(b.workload)),
    ),
    finishTime: pending.length > 0 ? undefined : timestamp(now),
  };
  return [
    put(WorkloadRebalancer, rebalancer, { ...rebalancer, status }),
    ...[...new Set(batch.flatMap(bindingsOf))].map((one) => put(bindingKindOf(one.metadata), one, triggered(one, now))),
  ];
}

export function rebalanceWorkloads(runtime: Runtime, leadership: Ownership): void {
  const { cache, clock } = runtime;
  const rebalancers = cache.view(WorkloadRebalancer);
  const byTemplate = indexBindingsByTemplate(cache);
  const bindingsOf = (workload: ObjectReference) =>
    byTemplate.get(identityOf(workload)).filter((binding) => !isTerminating(binding));

  const controller = new Controller(runtime, leadership, {
    name: 'rebalancers',
    keys: () => rebalancers.keys(),
    async reconcile(name, { commit }) {
      const rebalancer = rebalancers.get(name);
      if (!rebalancer || isTerminating(rebalancer)) return 'done';
      const { observedGeneration, finishTime } = rebalancer.status ?? {};
      if (!finishTime || observedGeneration !== generationOf(rebalancer)) {
        await commit(nextBatch(rebalancer, bindingsOf, clock.now()));
        return 'done';
      }
      const endsAt = Date.parse(finishTime) + (rebalancer.spec.ttlSecondsAfterFinished ?? Infinity) * 1000;
      if (clock.now() < endsAt) return { againAt: endsAt };
      await commit([remove(WorkloadRebalancer, rebalancer)]);
      return 'done';
    },
  });
  rebalancers.onChange(({ key }) => controller.enqueue(key));
}
