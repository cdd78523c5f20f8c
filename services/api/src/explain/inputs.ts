// Looks up what the assessor needs to know of a workload. It makes no call and no search.
import { assessCluster, type Fleet, type PodDependency, type WorkloadInputs } from '@flotilla/assess';
import { type Binding, destinationsOf, originOf } from '@flotilla/kinds/binding';
import { policyFor } from '@flotilla/kinds/multi-cluster-service';
import { claimantKeyOf, type Policy } from '@flotilla/kinds/propagation-policy';
import { templateIn } from '@flotilla/kinds/snapshot';
import { goesEverywhere, rankOf, type Subject } from '@flotilla/kinds/template';
import { identityOf, isTerminating, keyOf, type KubeObject, type ObjectReference } from '@flotilla/kube';
import { isTemplateKind } from '@flotilla/kube/kind';
import { CONFIGURATION_PATHS, dependenciesNamedIn, podDependencies, podSpecsOf } from '@flotilla/rules/pods';
import { type Service, SERVICES } from '@flotilla/runtime';
import type { FleetContext } from '../admin/context.ts';
import { isNeeded } from '../admin/services.ts';

export async function servicesDown(context: FleetContext): Promise<Service[]> {
  const replicasOf = await context.liveReplicas();
  return SERVICES.filter((service) => replicasOf(service).length === 0 && isNeeded(service, context));
}

export const fleetOf = (down: readonly Service[], { clusters, exclusions, now }: FleetContext): Fleet => ({
  clusters: new Map(clusters.values().map((cluster) => [cluster.metadata.name, assessCluster(cluster)])),
  servicesDown: down,
  exclusions,
  now: now(),
});

/** Submitted bindings can share a template with its own, which comes first. */
export const bindingOf = (workload: ObjectReference, { bindingsByTemplate }: FleetContext): Binding | undefined =>
  bindingsByTemplate
    .get(identityOf(workload))
    .sort((a, b) => Number(originOf(a) === 'submitted') - Number(originOf(b) === 'submitted'))[0];

export const subjectOf = (template: KubeObject, { allObjects }: FleetContext): Subject => ({
  template,
  apiVersions: allObjects.catalog().apiVersionsOf(template),
});

/** Its holder while that selects it, or else any policy that does. Only the detector knows which of several will win. */
function likelyPolicyOf(template: KubeObject, binding: Binding | undefined, context: FleetContext): Policy | undefined {
  const subject = subjectOf(template, context);
  const selects = (policy: Policy) => !isTerminating(policy) && rankOf(policy.spec.resourceSelectors, subject) > 0;
  const holder = context.policies.get(claimantKeyOf(binding ?? template) ?? '');
  return holder && selects(holder) ? holder : context.policiesFor(template).find(selects);
}

export function inputsOf(
  workload: ObjectReference,
  binding: Binding | undefined,
  fleet: Fleet,
  context: FleetContext,
): WorkloadInputs {
  const { allObjects, snapshots, worksByNamespace, worksByBinding, exclusions, quotaUse } = context;
  const { kind, object } = allObjects.find(identityOf(workload)) ?? {};
  // A submitted binding can name anything, such as a policy.
  const template = kind && isTemplateKind(kind) ? object : undefined;
  const key = binding ? keyOf(binding.metadata) : '';
  const isEverywhere = template !== undefined && goesEverywhere(template, exclusions);
  const multiClusterService = template && context.sharingOf(template);
  return {
    workload,
    fleet,
    kind,
    template,
    multiClusterService,
    policy: multiClusterService
      ? policyFor(multiClusterService, [...fleet.clusters.keys()])
      : template && likelyPolicyOf(template, binding, context),
    binding,
    snapshot: binding && templateIn(snapshots.get(key), binding),
    works: isEverywhere ? worksByNamespace.get(workload.name) : worksByBinding.get(key),
    quotaUse: quotaUse.hasQuota(workload.namespace) ? quotaUse.usedIn(workload.namespace) : undefined,
  };
}

export function dependenciesOf(template: KubeObject | undefined, context: FleetContext): PodDependency[] {
  const [podSpecs, namespace] = [template && podSpecsOf(template), template?.metadata.namespace];
  const configuration = dependenciesNamedIn(podSpecs, CONFIGURATION_PATHS, namespace);
  return podDependencies(podSpecs, namespace).map((one) => {
    const object = { ...one, name: one.name ?? '' };
    const binding = bindingOf(object, context);
    return {
      object,
      exists: context.allObjects.has(identityOf(object)),
      sentTo: binding ? destinationsOf(binding) : [],
      isChecked: configuration.some(({ kind, name }) => kind === one.kind && name === one.name),
    };
  });
}
