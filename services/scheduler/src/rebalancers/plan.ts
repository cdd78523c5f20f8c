import { timestamp } from '@flotilla/base';
import { compareText } from '@flotilla/base/json';
import { type Binding, bindingKindOf } from '@flotilla/kinds/binding';
import { WorkloadRebalancer } from '@flotilla/kinds/rebalancer';
import { generationOf, type ObjectReference } from '@flotilla/kube';
import { type Operation, put } from '@flotilla/store';

const MAX_WORKLOADS_PER_COMMIT = 50;

const sortKeyOf = ({ apiVersion, kind, namespace = '', name }: ObjectReference) =>
  [apiVersion, kind, namespace, name].join('\0');

/** The time of the last decision can be a second ahead, and the trigger must not be before it. */
function triggered(binding: Binding, now: number): Binding {
  const rescheduleTriggeredAt = timestamp(Math.max(now, Date.parse(binding.status?.lastScheduledTime ?? '') || 0));
  return { ...binding, spec: { ...binding.spec, rescheduleTriggeredAt } };
}

/** Triggers the next workloads that have no result yet, and records that in the same write, so that each moves once. */
export function nextBatch(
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
  const batch = pending.splice(0, MAX_WORKLOADS_PER_COMMIT);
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
