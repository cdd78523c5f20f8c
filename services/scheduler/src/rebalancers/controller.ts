import type { Clock } from '@flotilla/base';
import { watch } from '@flotilla/controller';
import { WorkloadRebalancer } from '@flotilla/kinds/rebalancer';
import { generationOf, identityOf, isTerminating, type ObjectReference } from '@flotilla/kube';
import { type Cache, indexBindingsByTemplate, type StoreController } from '@flotilla/runtime';
import { remove } from '@flotilla/store';
import { nextBatch } from './plan.ts';

/** Has the workloads that a WorkloadRebalancer lists placed afresh, and removes it when its time is up. */
export function rebalancersController(cache: Cache, clock: Clock): StoreController {
  const rebalancers = cache.view(WorkloadRebalancer);
  const byTemplate = indexBindingsByTemplate(cache);
  const bindingsOf = (workload: ObjectReference) =>
    byTemplate.get(identityOf(workload)).filter((binding) => !isTerminating(binding));

  return {
    name: 'rebalancers',
    for: watch(rebalancers),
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
  };
}
