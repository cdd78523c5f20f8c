import { changed, versionsIn, watch } from '@flotilla/controller';
import { type Binding, BINDING_KINDS, originOf } from '@flotilla/kinds/binding';
import { type Cluster, isUp } from '@flotilla/kinds/cluster';
import { targetIdentityOf } from '@flotilla/kinds/federated-hpa';
import { retainsReplicas } from '@flotilla/kinds/template';
import { manifestsOf } from '@flotilla/kinds/work';
import { identify, identityOf, keyOf, type KubeObject } from '@flotilla/kube';
import { hpaTargetsIn, type ScaledWorkload } from '@flotilla/rules/status';
import type { DynamicView, Ports, StoreController } from '@flotilla/runtime';
import type { Caches } from '../../caches.ts';
import type { AutoscalerMetrics } from '../../metrics.ts';
import { namespaceOf } from '../../sharding.ts';
import { planSync } from './plan.ts';

const changedDecision = changed((binding: Binding) => [
  originOf(binding),
  binding.metadata.generation,
  binding.status?.schedulerObservedGeneration,
]);

/** Keeps the replicas of each labelled, divided template at the sum of its copies'. */
export function syncerController(
  { cache, clock }: Ports<'cache' | 'clock'>,
  { clusters, works, autoscalers, worksByBinding, scalersOf, bindingOf }: Caches,
  templates: DynamicView,
  metrics: AutoscalerMetrics,
): StoreController {
  const worksByHpaTarget = works.indexBySpec(hpaTargetsIn);
  const labelledIn = (template: KubeObject) => (retainsReplicas(template) ? [identify(template)] : []);
  const labelled = templates.all.indexBySpec(labelledIn);
  const ifLabelled = (...identities: string[]) => identities.filter((identity) => labelled.has(identity));

  function workloadOf(identity: string): ScaledWorkload | undefined {
    const found = templates.find(identity);
    const binding = found && bindingOf(found.object);
    if (!found || !binding) return undefined;
    return {
      kind: found.kind,
      template: found.object,
      binding,
      works: worksByBinding.get(keyOf(binding.metadata)),
      hpaWorks: worksByHpaTarget.get(identity),
      hasFederatedHpa: scalersOf(identity).federated.length > 0,
      isUp: (name) => isUp(clusters.get(name)),
    };
  }

  return {
    name: 'replicas-syncer',
    for: watch(templates.all)
      .when(changed(({ metadata }) => ({ ...metadata, resourceVersion: undefined })))
      .to(({ object }) => labelledIn(object)),
    watches: [
      watch(works).to(({ object }) => ifLabelled(...manifestsOf(object).map(identify), ...hpaTargetsIn(object))),
      watch(cache.view(...BINDING_KINDS))
        .when(changedDecision)
        .to(({ object }) => ifLabelled(identityOf(object.spec.resource))),
      watch(clusters)
        .when(changed<Cluster>(isUp))
        .toAll(() => [...labelled.values()]),
      watch(autoscalers)
        .when(changed(targetIdentityOf))
        .to((change) => ifLabelled(...versionsIn(change).map(targetIdentityOf))),
    ],
    shardOf: namespaceOf,
    async reconcile(identity, { commit }) {
      const workload = workloadOf(identity);
      const effects = workload ? planSync(workload, clock.now()) : [];
      if (effects.length === 0) return;
      await commit(effects);
      metrics.replicaSyncs.inc();
    },
  };
}
