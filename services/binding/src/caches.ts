import { own } from '@flotilla/base/json';
import { SERVED_KINDS } from '@flotilla/kinds';
import { type Binding, BINDING_KINDS, destinationsOf, originOf } from '@flotilla/kinds/binding';
import { Cluster, CLUSTER_NAMESPACE, executionNamespace } from '@flotilla/kinds/cluster';
import { clusterClosedUntil, MaintenanceWindow } from '@flotilla/kinds/maintenance-window';
import type { OverridePolicy } from '@flotilla/kinds/override-policy';
import { APPROVAL_KINDS } from '@flotilla/kinds/rollout-approval';
import { HISTORY_KINDS, RELEASE_HISTORY_KINDS } from '@flotilla/kinds/rollout-history';
import { ROLLOUT_KINDS, type RolloutPolicy, selectorKeysOfRollout } from '@flotilla/kinds/rollout-policy';
import { SNAPSHOT_KINDS, templateIn } from '@flotilla/kinds/snapshot';
import type { Exclusions } from '@flotilla/kinds/template';
import { bindingKeyOf, clusterOf, destinationOf, manifestsOf, Mark, newWorkName, Work } from '@flotilla/kinds/work';
import {
  identityOf,
  isConditionTrue,
  isTerminating,
  keyOf,
  type KubeObject,
  type ObjectReference,
  referenceTo,
  uidOf,
} from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { isTemplateKind, notFound } from '@flotilla/kube/kind';
import {
  customRulesIn,
  DynamicView,
  indexBindingsByTemplate,
  indexPoliciesByTemplate,
  indexWorksByBinding,
  type Ports,
  quotaUseIn,
  ruleChangesIn,
} from '@flotilla/runtime';
import { needKeysOf } from './order/prerequisites.ts';
import { openOverrides } from './overrides/index.ts';
import type { WorkTarget } from './render/render.ts';
import { subjectOf } from './rollouts/content.ts';
import { runFor } from './rollouts/run-marks.ts';
import { selectorKeysOfNeeds } from './rollouts/needs.ts';
import { evictionStateOf } from './works/eviction.ts';

export interface BindingOptions {
  readonly exclusions: Exclusions;
  readonly enforceQuotas: boolean;
  /** For a plan, in which no Job runs, and what comes after one must still be shown. */
  readonly takesJobsAsComplete?: boolean;
}

const placeOf = (cluster: string, object: ObjectReference) => `${cluster} ${identityOf(object)}`;

/** What this service's controllers look up in the cache. */
export function openCaches(
  { cache, objects, newUid, metrics }: Ports<'cache' | 'objects' | 'newUid' | 'metrics'>,
  options: BindingOptions,
) {
  // Works are rendered from snapshots. A template is given its status, and shows whether its snapshot is current.
  const templates = new DynamicView(cache, SERVED_KINDS, isTemplateKind, {
    keys: (key) => !key.startsWith(`${CLUSTER_NAMESPACE}/`),
  });
  const bindings = cache.view(...BINDING_KINDS);
  const snapshots = cache.view(...SNAPSHOT_KINDS);
  const clusters = cache.view(Cluster);
  const works = cache.view(Work);
  const rolloutPolicies = cache.view(...ROLLOUT_KINDS);
  const histories = cache.view(...HISTORY_KINDS);
  const releases = cache.view(...RELEASE_HISTORY_KINDS);
  const approvals = cache.view(...APPROVAL_KINDS);
  const windows = cache.view(MaintenanceWindow);
  const bindingsByTemplate = indexBindingsByTemplate(cache);
  const overrides = openOverrides(cache, templates.catalog);
  const worksByBinding = indexWorksByBinding(cache);
  const worksByPlace = works.indexBySpec((work) =>
    manifestsOf(work).map((manifest) => placeOf(destinationOf(work), referenceTo(manifest))),
  );

  /** The Work that carries an object to a cluster, whoever it belongs to. */
  const workCarrying = (cluster: string, object: ObjectReference) => worksByPlace.get(placeOf(cluster, object)).at(0);

  const isOpen = (name: string) => {
    const cluster = clusters.get(name);
    return cluster !== undefined && !isTerminating(cluster);
  };

  const targetsOf = (binding: Binding) => destinationsOf(binding).filter(isOpen);
  const templateOf = (binding: Binding) => templateIn(snapshots.get(keyOf(binding.metadata)), binding);

  return {
    ...options,
    store: objects.store,
    bindings,
    snapshots,
    clusters,
    works,
    overrides,
    templates,
    namespaces: cache.view(builtIn.Namespace),
    definitions: cache.view(builtIn.CustomResourceDefinition),
    ruleChanges: ruleChangesIn(cache),
    quotaUse: quotaUseIn(cache),
    customRulesFor: customRulesIn(cache),
    countRendered: () => metrics.worksRendered.inc(),
    histories,
    historiesByRelease: histories.index(({ release }) => [release?.key]),
    historiesByNeed: histories.index(selectorKeysOfNeeds),
    releases,
    approvals,
    approvalsByOwner: approvals.index(({ metadata }) => metadata.ownerReferences?.map(({ uid }) => uid) ?? []),
    runsBy: {
      release: bindings.indexBySpec((binding) => [runFor('release', binding)]),
      binding: bindings.indexBySpec((binding) => [runFor('binding', binding)]),
    },
    windows,
    rolloutPolicies,
    rolloutPoliciesBySelectorKey: rolloutPolicies.indexBySpec(selectorKeysOfRollout),
    worksByBinding,
    policiesFor: indexPoliciesByTemplate(cache),
    worksByNeed: works.indexBySpec(needKeysOf),
    bindingsByTemplate,
    bindingsByCluster: bindings.index(destinationsOf),

    /** Whether the cluster exists, and is not leaving. */
    isOpen,
    isReady: (name: string) => isConditionTrue(clusters.get(name) ?? {}, 'Ready'),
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
    templateOf,
    /** The binding that delivers an object. Submitted ones can share it with its own, which comes first. */
    bindingOf(object: ObjectReference): Binding | undefined {
      const live = bindingsByTemplate.get(identityOf(object)).filter((one) => !isTerminating(one));
      return live.find((one) => originOf(one) !== 'submitted') ?? live[0];
    },
    workOf: (binding: Binding, cluster: string) =>
      worksByPlace
        .get(placeOf(cluster, binding.spec.resource))
        .find((work) => bindingKeyOf(work) === keyOf(binding.metadata)),

    /** Nothing if what is stored is of an earlier binding or template of the same name. */
    historyOf(binding: Binding) {
      const history = histories.get(keyOf(binding.metadata));
      const template = history && templateOf(binding);
      return template && history.subject === subjectOf(binding, template, history.release !== undefined)
        ? history
        : undefined;
    },
    releaseOf(policy: RolloutPolicy) {
      const release = releases.get(keyOf(policy.metadata));
      return release?.policyUid === uidOf(policy) ? release : undefined;
    },
    /** When a cluster next takes changes. Nothing if it does now. */
    closedUntil(name: string, now: number): number | undefined {
      const cluster = clusters.get(name);
      return cluster && clusterClosedUntil(cluster, windows.values(), now);
    },

    workCarrying,

    /** The Work that carries an object to a cluster, or else a place for a new one. */
    workTargetFor(cluster: string, object: KubeObject, policies?: readonly OverridePolicy[]): WorkTarget {
      const target = clusters.get(cluster);
      if (!target) throw notFound(Cluster, cluster);
      const storedWork = workCarrying(cluster, referenceTo(object));
      const namespace = executionNamespace(cluster);
      const name =
        storedWork?.metadata.name ?? newWorkName(object, (name) => works.get(keyOf({ namespace, name })) !== undefined);
      const id = own(storedWork?.metadata.labels, Mark.workId) ?? newUid();
      return { cluster, name: { namespace, name }, id, storedWork, ...overrides.on(target, object, policies) };
    },
  };
}

export type Caches = ReturnType<typeof openCaches>;
