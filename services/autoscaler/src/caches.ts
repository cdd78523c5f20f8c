import { objectAt } from '@flotilla/base/json';
import { SERVED_KINDS } from '@flotilla/kinds';
import { originOf } from '@flotilla/kinds/binding';
import { Cluster } from '@flotilla/kinds/cluster';
import { CronFederatedHPA } from '@flotilla/kinds/cron-federated-hpa';
import { FederatedHPA } from '@flotilla/kinds/federated-hpa';
import { manifestsOf, Work } from '@flotilla/kinds/work';
import { identify, type KubeObject, uidOf } from '@flotilla/kube';
import {
  type Cache,
  DynamicView,
  indexBindingsByTemplate,
  indexScalersByTarget,
  indexWorksByBinding,
} from '@flotilla/runtime';

/** Of a manifest, the autoscaler reads only its scale and its labels. Neither is in a pod template or a Secret's data. */
const withScaleOnly = (work: Work): Work => ({
  ...work,
  spec: {
    ...work.spec,
    workload: {
      manifests: manifestsOf(work).map(({ apiVersion, kind, metadata: { namespace, name, labels }, spec }) => ({
        apiVersion,
        kind,
        metadata: { namespace, name, labels },
        spec: { ...objectAt(spec), template: undefined },
      })),
    },
  },
});

/** What the autoscaler's controllers look up in the cache. */
export function openCaches(cache: Cache) {
  const bindingsByTemplate = indexBindingsByTemplate(cache);
  return {
    autoscalers: cache.view(FederatedHPA),
    crons: cache.view(CronFederatedHPA),
    clusters: cache.view(Cluster),
    templates: new DynamicView(cache, SERVED_KINDS, ({ scale }) => scale !== undefined),
    works: cache.partialView(Work, { project: withScaleOnly }),
    worksByBinding: indexWorksByBinding(cache),
    scalersOf: indexScalersByTarget(cache),
    /** The one that follows the template's edits. */
    bindingOf: (template: KubeObject) =>
      bindingsByTemplate
        .get(identify(template))
        .find((binding) => originOf(binding) === 'policy' && binding.spec.resource.uid === uidOf(template)),
  };
}

export type Caches = ReturnType<typeof openCaches>;
