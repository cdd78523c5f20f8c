import { own } from '@flotilla/base/json';
import { changed, versionsIn, watch } from '@flotilla/controller';
import { originOf, ResourceBinding } from '@flotilla/kinds/binding';
import { targetIdentityOf } from '@flotilla/kinds/federated-hpa';
import { HPA_TARGET } from '@flotilla/kinds/template';
import { identify, isTerminating, keyOf, type KubeObject } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { isHpa } from '@flotilla/rules/status';
import type { Cache, DynamicView, StoreController } from '@flotilla/runtime';
import { put } from '@flotilla/store';
import type { Caches } from '../../caches.ts';
import { namespaceOf } from '../../sharding.ts';
import { marked } from './plan.ts';

/** Keeps the marker's labels on the templates that a propagated autoscaler targets. Turned off, it only removes them. */
export function markerController(
  cache: Cache,
  { scalersOf, bindingOf }: Caches,
  templates: DynamicView,
  { isEnabled }: { readonly isEnabled: boolean },
): StoreController {
  const hpas = cache.view(builtIn.HorizontalPodAutoscaler);
  const hpasOf = (identity: string) => scalersOf(identity).onMembers;
  const isPropagated = (hpa: KubeObject) => !isTerminating(hpa) && bindingOf(hpa) !== undefined;
  const isOfConcern = (template: KubeObject) =>
    own(template.metadata.labels, HPA_TARGET) !== undefined || hpasOf(identify(template)).length > 0;

  return {
    name: 'hpa-marker',
    for: watch(templates.all)
      .when(changed(({ metadata: { labels, annotations, managedFields } }) => [labels, annotations, managedFields]))
      .to(({ object }) => (isOfConcern(object) ? identify(object) : undefined)),
    watches: [
      watch(hpas)
        .when(changed((hpa) => [targetIdentityOf(hpa), isTerminating(hpa)]))
        .to((change) => versionsIn(change).map(targetIdentityOf)),
      watch(cache.view(ResourceBinding))
        .when(({ object }) => isHpa(object.spec.resource))
        .when(changed(originOf))
        .to(({ object }) => {
          const hpa = hpas.get(keyOf(object.spec.resource));
          return hpa && targetIdentityOf(hpa);
        }),
    ],
    shardOf: namespaceOf,
    async reconcile(identity, { commit }) {
      const found = templates.find(identity);
      if (!found) return;
      const isTargeted = isEnabled && hpasOf(identity).some(isPropagated);
      await commit([put(found.kind, found.object, marked(found.object, isTargeted))]);
    },
  };
}
