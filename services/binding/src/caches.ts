import { own } from '@flotilla/base/json';
import { SERVED_KINDS } from '@flotilla/kinds';
import { type Binding, BINDING_KINDS, destinationsOf } from '@flotilla/kinds/binding';
import { Cluster, executionNamespace } from '@flotilla/kinds/cluster';
import type { OverridePolicy } from '@flotilla/kinds/override-policy';
import { History } from '@flotilla/kinds/rollout-history';
import { RolloutPolicy } from '@flotilla/kinds/rollout-policy';
import { SNAPSHOT_KINDS, templateIn } from '@flotilla/kinds/snapshot';
import { selectorKeyOf } from '@flotilla/kinds/template';
import { clusterOf, manifestsOf, Mark, Work } from '@flotilla/kinds/work';
import { identify, isTerminating, keyOf, type KubeObject } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { isTemplateKind, notFound } from '@flotilla/kube/kind';
import {
  customRulesIn,
  DynamicView,
  indexBindingsByTemplate,
  indexWorksByBinding,
  type Ports,
  ruleChangesIn,
} from '@flotilla/runtime';
import { openOverrides } from './overrides/index.ts';
import type { WorkTarget } from './render/render.ts';
import { newWorkName } from './render/work-name.ts';
import { evictionStateOf } from './works/eviction.ts';

const placeOf = (cluster: string, object: KubeObject) => `${cluster} ${identify(object)}`;

/** What this service's controllers look up in the cache. */
export function openCaches({ cache, newUid, metrics }: Ports<'cache' | 'newUid' | 'metrics'>) {
  // Works are rendered from snapshots. A template itself is needed only to be given a status.
  const templates = new DynamicView(cache, SERVED_KINDS, (kind) => isTemplateKind(kind) && kind.hasStatus);
  const bindings = cache.view(...BINDING_KINDS);
  const snapshots = cache.view(...SNAPSHOT_KINDS);
  const clusters = cache.view(Cluster);
  const works = cache.view(Work);
  const rolloutPolicies = cache.view(RolloutPolicy);
  const overrides = openOverrides(cache, templates.catalog);
  const worksByBinding = indexWorksByBinding(cache);
  const worksByPlace = works.indexBySpec((work) =>
    manifestsOf(work).map((manifest) => placeOf(clusterOf(work), manifest)),
  );

  /** The Work that carries an object to a cluster, whoever it belongs to. */
  const workCarrying = (cluster: string, object: KubeObject) => worksByPlace.get(placeOf(cluster, object)).at(0);

  const isOpen = (name: string) => {
    const cluster = clusters.get(name);
    return cluster !== undefined && !isTerminating(cluster);
  };

  const targetsOf = (binding: Binding) => destinationsOf(binding).filter(isOpen);

  return {
    bindings,
    snapshots,
    clusters,
    works,
    overrides,
    templates,
    namespaces: cache.view(builtIn.Namespace),
    definitions: cache.view(builtIn.CustomResourceDefinition),
    ruleChanges: ruleChangesIn(cache),
    customRulesFor: customRulesIn(cache),
    countRendered: () => metrics.worksRendered.inc(),
    histories: cache.view(History),
    rolloutPolicies,
    rolloutPoliciesBySelectorKey: rolloutPolicies.index(({ spec }) => spec.resourceSelectors.map(selectorKeyOf)),
    worksByBinding,
    bindingsByTemplate: indexBindingsByTemplate(cache),
    bindingsByCluster: bindings.index(destinationsOf),

    /** Whether the cluster exists, and is not leaving. */
    isOpen,
    targetsOf,
    /** Its targets, and the clusters that it is evicted from and has nothing to replace. */
    servedOn: (binding: Binding) => [
      ...new Set([
        ...targetsOf(binding),
        ...worksByBinding
          .get(keyOf(binding.metadata))
          .filter((work) => !isTerminating(work))
          .map(clusterOf)
          .filter((cluster) => evictionStateOf(binding, cluster) === 'serving' && isOpen(cluster)),
      ]),
    ],
    templateOf: (binding: Binding) => templateIn(snapshots.get(keyOf(binding.metadata)), binding),

    workCarrying,

    /** The Work that carries an object to a cluster, or else a place for a new one. */
    workTargetFor(cluster: string, object: KubeObject, policies?: readonly OverridePolicy[]): WorkTarget {
      const target = clusters.get(cluster);
      if (!target) throw notFound(Cluster, cluster);
      const storedWork = workCarrying(cluster, object);
      const namespace = executionNamespace(cluster);
      const name =
        storedWork?.metadata.name ?? newWorkName(object, (name) => works.get(keyOf({ namespace, name })) !== undefined);
      const id = own(storedWork?.metadata.labels, Mark.workId) ?? newUid();
      return { cluster, name: { namespace, name }, id, storedWork, ...overrides.on(target, object, policies) };
    },
  };
}

export type Caches = ReturnType<typeof openCaches>;
