// Indexes that most services need. Those in one process keep one of each between them.
import { BINDING_KINDS } from '@flotilla/kinds/binding';
import { CronFederatedHPA } from '@flotilla/kinds/cron-federated-hpa';
import { collectedServiceOf } from '@flotilla/kinds/endpoint-slice';
import { FederatedHPA, targetIdentityOf } from '@flotilla/kinds/federated-hpa';
import { dispatchedServiceOf, isActive, MultiClusterService } from '@flotilla/kinds/multi-cluster-service';
import { type Policy, POLICY_KINDS } from '@flotilla/kinds/propagation-policy';
import { exportedServiceOf } from '@flotilla/kinds/service-export';
import { importedServiceOf } from '@flotilla/kinds/service-import';
import { labelPairsIn, labelsRequiredBy, selectorKeyOf, selectorKeysFor } from '@flotilla/kinds/template';
import { bindingKeyOf, Work } from '@flotilla/kinds/work';
import { groupKindOf, identityOf, keyOf, type KubeObject, referenceTo } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import type { Kind } from '@flotilla/kube/kind';
import type { Cache } from './cache.ts';

export function oncePerCache<T>(make: (cache: Cache) => T): (cache: Cache) => T {
  const made = new WeakMap<Cache, T>();
  return (cache) => {
    const one = made.get(cache) ?? make(cache);
    made.set(cache, one);
    return one;
  };
}

/** By the binding's key. It has the Works, and as much of each, as the caller's own view asks for. */
export const indexWorksByBinding = oncePerCache((cache) =>
  cache.partialView(Work, { keys: () => false }).indexBySpec((work) => [bindingKeyOf(work)]),
);

/** The Works that record members' slices, by the key of their service. */
export const indexCollectedSlices = oncePerCache((cache) =>
  cache.view(Work).indexBySpec((work) => [collectedServiceOf(work)]),
);

/** The Works that carry slices to a MultiClusterService's consumers, by its key. */
export const indexDispatchedSlices = oncePerCache((cache) =>
  cache.view(Work).indexBySpec((work) => [dispatchedServiceOf(work)]),
);

/** Gives the MultiClusterService that is entitled to a template. */
export const indexSharingByTemplate = oncePerCache((cache) => {
  const all = cache.view(MultiClusterService);
  return (template: KubeObject): MultiClusterService | undefined =>
    groupKindOf(template) === 'Service.' ? [all.get(keyOf(template.metadata))].find(isActive) : undefined;
});

/** The Works that deliver ServiceExports, by the key of their service. */
export const indexExportWorks = oncePerCache((cache) =>
  cache.view(Work).indexBySpec((work) => [exportedServiceOf(work)]),
);

/** The slices that exports have put on the control plane, by the key of the exported service. */
export const indexImportedSlices = oncePerCache((cache) =>
  cache.view(builtIn.EndpointSlice).indexBySpec((slice) => [importedServiceOf(slice)]),
);

/** By the template's identity. */
export const indexBindingsByTemplate = oncePerCache((cache) =>
  cache.view(...BINDING_KINDS).indexBySpec(({ spec }) => [identityOf(spec.resource)]),
);

/** Gives the policies that could select a template. One that requires labels is found only by the first of them. */
export const indexPoliciesByTemplate = oncePerCache((cache) => {
  const placeOf = (selectorKey: string, label = '') => `${selectorKey} ${label}`;
  const byPlace = cache
    .view(...POLICY_KINDS)
    .index(({ spec }) => spec.resourceSelectors.map((one) => placeOf(selectorKeyOf(one), labelsRequiredBy(one)[0])));
  return (template: KubeObject): Policy[] => {
    const labels = [undefined, ...labelPairsIn(template.metadata.labels)];
    const places = selectorKeysFor(referenceTo(template)).flatMap((key) => labels.map((label) => placeOf(key, label)));
    return [...new Set(places.flatMap((place) => byPlace.get(place)))];
  };
});

/** Gives the autoscalers of each kind that name a template, by its identity. */
export const indexScalersByTarget = oncePerCache((cache) => {
  const byTarget = <T extends KubeObject>(kind: Kind<T>) =>
    cache.view(kind).indexBySpec((one) => [targetIdentityOf(one)]);
  const [federated, crons] = [byTarget(FederatedHPA), byTarget(CronFederatedHPA)];
  const onMembers = byTarget(builtIn.HorizontalPodAutoscaler);
  return (identity: string) => ({
    federated: federated.get(identity),
    crons: crons.get(identity),
    onMembers: onMembers.get(identity),
  });
});
