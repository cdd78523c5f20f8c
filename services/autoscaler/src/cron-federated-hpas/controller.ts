// The key is a target, so that the rules of all its CronFederatedHPAs act in one order.
import { compareText } from '@flotilla/base/json';
import { generationChanged, watch } from '@flotilla/controller';
import { type CronFederatedHPA, setsBounds } from '@flotilla/kinds/cron-federated-hpa';
import { targetIdentityOf, targetOf } from '@flotilla/kinds/federated-hpa';
import { isTerminating, keyOf } from '@flotilla/kube';
import type { Ports, StoreController } from '@flotilla/runtime';
import type { Caches } from '../caches.ts';
import type { AutoscalerMetrics } from '../metrics.ts';
import { findScalable } from '../scale.ts';
import { namespaceOf } from '../sharding.ts';
import { type CronTarget, planCrons } from './plan.ts';

export function cronFederatedHpasController(
  ports: Ports<'clock' | 'newUid'>,
  { crons, autoscalers, templates, scalersOf }: Caches,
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
    for: watch(crons)
      .when(generationChanged)
      .to(({ object }) => targetIdentityOf(object)),
    shardOf: namespaceOf,
    async reconcile(identity, { commit }) {
      const all = scalersOf(identity)
        .crons.filter((one) => !isTerminating(one))
        .sort((a, b) => compareText(a.metadata.name, b.metadata.name));
      if (!all[0]) return 'done';
      const { effects, runs, againAt } = planCrons(all, findTarget(all[0]), ports);
      await commit(effects);
      for (const { failure } of runs) metrics.cronRuns.inc({ result: failure ? 'failure' : 'success' });
      return { againAt };
    },
  };
}
