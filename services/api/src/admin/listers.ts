import { stringAt } from '@flotilla/base/json';
import { SERVED_KINDS } from '@flotilla/kinds';
import { type Binding, BINDING_KINDS, originOf, stagedBy } from '@flotilla/kinds/binding';
import { Cluster } from '@flotilla/kinds/cluster';
import { AUTOSCALER_KINDS } from '@flotilla/kinds/cron-federated-hpa';
import { MultiClusterService } from '@flotilla/kinds/multi-cluster-service';
import { OVERRIDE_KINDS } from '@flotilla/kinds/override-policy';
import { claimantKeyOf, POLICY_KINDS } from '@flotilla/kinds/propagation-policy';
import { QuotaReport } from '@flotilla/kinds/quota-report';
import { ResourceRegistry } from '@flotilla/kinds/resource-registry';
import { HISTORY_KINDS, RELEASE_HISTORY_KINDS } from '@flotilla/kinds/rollout-history';
import { ROLLOUT_KINDS } from '@flotilla/kinds/rollout-policy';
import { ServiceExport } from '@flotilla/kinds/service-export';
import { ServiceImport } from '@flotilla/kinds/service-import';
import { SNAPSHOT_KINDS } from '@flotilla/kinds/snapshot';
import { TimelinePage } from '@flotilla/kinds/timeline';
import { clusterOf, manifestsOf, Work } from '@flotilla/kinds/work';
import { identityOf, keyOf, type KubeObject } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { collectionOf, type Kind } from '@flotilla/kube/kind';
import { hpaTargetsIn } from '@flotilla/rules/status';
import {
  type Cache,
  DynamicView,
  type Index,
  indexBindingsByTemplate,
  indexCollectedSlices,
  indexDispatchedSlices,
  indexExportWorks,
  indexImportedSlices,
  indexPoliciesByTemplate,
  indexScalersByTarget,
  indexSharingByTemplate,
  indexWorksByBinding,
  quotaUseIn,
} from '@flotilla/runtime';
import { overridesIn } from '../explain/override-changes.ts';

/** The key of the policy that holds the binding, if one does. */
export const policyKeyOf = (binding: Binding): string | undefined =>
  originOf(binding) === 'policy' ? claimantKeyOf(binding) : undefined;

/** The Namespace that a Work carries, if it carries one. */
const namespacesIn = (work: Work) =>
  clusterOf(work)
    ? manifestsOf(work).map(({ kind, metadata }) => (kind === 'Namespace' ? metadata.name : undefined))
    : [];

/** A kind is indexed from when it is first asked for. */
function indexByNamespace(cache: Cache): (kind: Kind, namespace: string) => KubeObject[] {
  const indexes = new Map<string, Index<KubeObject>>();
  return (kind, namespace) => {
    const index =
      indexes.get(collectionOf(kind)) ?? cache.view(kind).indexBySpec(({ metadata }) => [metadata.namespace]);
    indexes.set(collectionOf(kind), index);
    return index.get(namespace);
  };
}

/** What the admin queries look up in the cache. */
export function openListers(cache: Cache) {
  const bindings = cache.view(...BINDING_KINDS);
  const works = cache.view(Work);
  const timelines = cache.view(TimelinePage);
  const allObjects = new DynamicView(cache, SERVED_KINDS);
  return {
    bindings,
    works,
    allObjects,
    definitions: cache.view(builtIn.CustomResourceDefinition),
    objectsOf: (kind: Kind) => cache.view(kind).values(),
    objectsIn: indexByNamespace(cache),
    clusters: cache.view(Cluster),
    // For the state that a plan copies.
    quotaReports: cache.view(QuotaReport),
    leases: cache.view(builtIn.Lease),
    policies: cache.view(...POLICY_KINDS),
    policiesFor: indexPoliciesByTemplate(cache),
    overrides: cache.view(...OVERRIDE_KINDS),
    quotaUse: quotaUseIn(cache),
    registries: cache.view(ResourceRegistry),
    snapshots: cache.view(...SNAPSHOT_KINDS),
    rolloutPolicies: cache.view(...ROLLOUT_KINDS),
    bindingsByRolloutPolicy: bindings.index((binding) => {
      const rollout = binding.status?.rollout;
      return rollout ? [keyOf(stagedBy(binding.metadata, rollout))] : [];
    }),
    worksByOverride: works.indexBySpec((work) => overridesIn(work).map(({ policy }) => keyOf(policy))),
    histories: cache.view(...HISTORY_KINDS),
    releases: cache.view(...RELEASE_HISTORY_KINDS),
    bindingsByCluster: bindings.indexBySpec(({ spec }) => spec.clusters?.map(({ name }) => name) ?? []),
    /** The dependencies of what is placed on a cluster. */
    bindingsNeededOn: bindings.indexBySpec(
      ({ spec }) => spec.requiredBy?.flatMap(({ clusters = [] }) => clusters.map(({ name }) => name)) ?? [],
    ),
    bindingsByEviction: bindings.indexBySpec(
      ({ spec }) => spec.gracefulEvictionTasks?.map(({ fromCluster }) => fromCluster) ?? [],
    ),
    bindingsByDisplacement: bindings.index(({ status }) => status?.displacedFrom?.map(({ cluster }) => cluster) ?? []),
    bindingsByPolicy: bindings.indexBySpec((binding) => [policyKeyOf(binding)]),
    bindingsByTemplate: indexBindingsByTemplate(cache),
    scalersOf: indexScalersByTarget(cache),
    autoscalers: AUTOSCALER_KINDS.map((kind) => cache.view(kind)),
    multiClusterServices: cache.view(MultiClusterService),
    sharingOf: indexSharingByTemplate(cache),
    collectedSlices: indexCollectedSlices(cache),
    dispatchedSlices: indexDispatchedSlices(cache),
    exportsAndImports: [cache.view(ServiceExport), cache.view(ServiceImport)],
    exportWorks: indexExportWorks(cache),
    importedSlices: indexImportedSlices(cache),
    worksByBinding: indexWorksByBinding(cache),
    worksByCluster: works.indexBySpec((work) => [clusterOf(work)]),
    worksByNamespace: works.indexBySpec(namespacesIn),
    worksByHpaTarget: works.indexBySpec(hpaTargetsIn),
    timelinesBySubject: timelines.index(({ entries }) => [
      ...new Set(entries.map(({ subject }) => identityOf(subject))),
    ]),
    timelinesByCluster: timelines.index(({ entries }) => [
      ...new Set(entries.flatMap(({ clusters = [] }) => clusters)),
    ]),
    eventsByUid: cache.view(builtIn.Event).index((event) => [stringAt(event, 'involvedObject', 'uid')]),
  };
}

export type Listers = ReturnType<typeof openListers>;
