import { generationChanged, watch } from '@flotilla/controller';
import { type CronFederatedHPA, setsBounds } from '@flotilla/kinds/cron-federated-hpa';
import { targetOf } from '@flotilla/kinds/federated-hpa';
import { isTerminating, keyOf, parseKey } from '@flotilla/kube';
import type { Ports, StoreController } from '@flotilla/runtime';
import type { Caches } from '../caches.ts';
import type { AutoscalerMetrics } from '../metrics.ts';
import { findScalable } from '../scale.ts';
import { type CronTarget, planCron } from './plan.ts';

export function cronFederatedHpasController(
  ports: Ports<'clock' | 'newUid'>,
  { crons, autoscalers, templates }: Caches,
  metrics: AutoscalerMetrics,
): StoreController {
  function findTarget(cron: CronFederatedHPA): CronTarget {
    const target = targetOf(cron);
    if (!setsBounds(cron)) return findScalable(templates, target);
    const autoscaler = autoscalers.get(keyOf(target));
    return autoscaler ? { autoscaler } : { message: `FederatedHPA ${target.name} does not exist` };
  }

  return {
    name: 'cron-federated-hpas',
    // The target matters only at the moment when a rule is due.
    for: watch(crons).when(generationChanged),
    shardOf: (key) => parseKey(key).namespace ?? '',
    async reconcile(key, { commit }) {
      const cron = crons.get(key);
      if (!cron || isTerminating(cron)) return 'done';
      const { effects, runs, againAt } = planCron(cron, findTarget(cron), ports);
      await commit(effects);
      for (const { failure } of runs) metrics.cronRuns.inc({ result: failure ? 'failure' : 'success' });
      return { againAt };
    },
  };
}
