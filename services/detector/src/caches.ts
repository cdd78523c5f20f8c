import { numberAt } from '@flotilla/base/json';
import { SERVED_KINDS } from '@flotilla/kinds';
import { type Binding, BINDING_KINDS, originOf, ResourceBinding } from '@flotilla/kinds/binding';
import { Cluster } from '@flotilla/kinds/cluster';
import { MultiClusterService } from '@flotilla/kinds/multi-cluster-service';
import { OVERRIDE_KINDS } from '@flotilla/kinds/override-policy';
import { claimantOf, type Policy, POLICY_KINDS } from '@flotilla/kinds/propagation-policy';
import { SNAPSHOT_KINDS } from '@flotilla/kinds/snapshot';
import {
  type Exclusions,
  labelPairsIn,
  labelsRequiredBy,
  type ResourceSelector,
  selectorKeyOf,
  selectorKeysFor,
  type Subject,
  whyNotPropagated,
} from '@flotilla/kinds/template';
import { identify, isTerminating, keyOf, type KubeObject, referenceTo } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { isTemplateKind } from '@flotilla/kube/kind';
import {
  type Cache,
  DynamicView,
  indexBindingsByTemplate,
  indexPoliciesByTemplate,
  indexSharingByTemplate,
  quotaUseIn,
  ruleChangesIn,
} from '@flotilla/runtime';
import { type BindingState, newBindingName } from './bindings.ts';
import { choosePolicy, type PolicyChoice } from './claims/matching.ts';

/** What the detector's controllers and its RPC look up in the cache. */
export function openCaches(cache: Cache, exclusions: Exclusions, enforceQuotas: boolean) {
  const templates = new DynamicView(cache, SERVED_KINDS, isTemplateKind);
  const policies = cache.view(...POLICY_KINDS);
  const overrides = cache.view(...OVERRIDE_KINDS);
  const priorityClasses = cache.view(builtIn.PriorityClass);
  const bindings = cache.view(...BINDING_KINDS);
  const snapshots = cache.view(...SNAPSHOT_KINDS);
  const quotaUse = quotaUseIn(cache);
  const candidatesFor = indexPoliciesByTemplate(cache);
  const bindingsByTemplate = indexBindingsByTemplate(cache);

  /** The binding that the detector made for this template, whether a policy holds it or not. */
  const bindingFor = (identity: string): Binding | undefined =>
    bindingsByTemplate
      .get(identity)
      .find((one) => originOf(one) !== 'submitted' && one.metadata.namespace === one.spec.resource.namespace);

  const whyNotTemplate = (object: KubeObject) => whyNotPropagated(object, exclusions);
  const subjectOf = (template: KubeObject): Subject => ({
    template,
    apiVersions: templates.catalog().apiVersionsOf(template),
  });
  const overridesNeededBy = ({ metadata: { namespace }, spec }: Policy) =>
    spec.dependentOverrides?.map((name) => keyOf({ namespace, name })) ?? [];
  const missingOverridesOf = (policy: Policy) => overridesNeededBy(policy).filter((key) => !overrides.get(key));

  function priorityOf({ spec: { schedulePriority } }: Policy): number | undefined {
    const priorityClass = schedulePriority && priorityClasses.get(schedulePriority.priorityClassName);
    return priorityClass && (numberAt(priorityClass, 'value') ?? 0);
  }

  /** What the policy lacks before it can be applied to the template. */
  function whyNotReady(policy: Policy, template: KubeObject): string | undefined {
    const missing = missingOverridesOf(policy).join(', ');
    if (missing) return `${policy.kind} ${keyOf(policy.metadata)} waits for its dependentOverrides: ${missing}`;
    const className = template.metadata.namespace && policy.spec.schedulePriority?.priorityClassName;
    return className && priorityOf(policy) === undefined
      ? `the policy's PriorityClass "${className}" does not exist`
      : undefined;
  }

  const templatesBySelectorKey = templates.all.indexBySpec((template) => selectorKeysFor(referenceTo(template)));
  const templatesByLabel = templates.all.indexBySpec(({ metadata }) => labelPairsIn(metadata.labels));

  /** The templates that the selector could select: those under its key, or those with one of its labels if they are fewer. */
  function templatesFor(selector: ResourceSelector): KubeObject[] {
    const { index, value } = labelsRequiredBy(selector)
      .map((pair) => ({ index: templatesByLabel, value: pair }))
      .reduce((fewest, some) => (some.index.count(some.value) < fewest.index.count(fewest.value) ? some : fewest), {
        index: templatesBySelectorKey,
        value: selectorKeyOf(selector),
      });
    return index.get(value);
  }

  return {
    templates,
    policies,
    overrides,
    priorityClasses,
    bindings,
    multiClusterServices: cache.view(MultiClusterService),
    sharingOf: indexSharingByTemplate(cache),
    clusters: cache.view(Cluster),
    namespacedBindings: cache.view(ResourceBinding),
    snapshots,
    definitions: cache.view(builtIn.CustomResourceDefinition),
    ruleChanges: ruleChangesIn(cache),
    quotaUse,
    quotasIn: (namespace?: string) => (enforceQuotas ? quotaUse.quotasIn(namespace) : []),
    bindingsByTemplate,
    templatesBySelectorKey,
    templatesFor,
    policiesByOverride: policies.index(overridesNeededBy),
    bindingFor,
    candidatesFor,
    missingOverridesOf,
    subjectOf,
    whyNotTemplate,
    whyNotReady,
    priorityOf,

    bindingStateOf(template: KubeObject, binding: Binding | undefined): BindingState {
      const bindingName =
        binding?.metadata ?? newBindingName(template, (name) => bindings.get(keyOf(name)) !== undefined);
      return { bindingName, binding, snapshot: snapshots.get(keyOf(bindingName)) };
    },

    /** Why no policy may have this template, if that is so. */
    whyLeftAlone(template: KubeObject): string | undefined {
      const obstacle = whyNotTemplate(template);
      if (obstacle || bindingFor(identify(template))) return obstacle;
      if (bindingsByTemplate.has(identify(template))) return 'a submitted binding delivers it';
      return isTerminating(template) ? 'it is being deleted' : undefined;
    },

    choosePolicyFor(template: KubeObject): PolicyChoice {
      const binding = bindingFor(identify(template));
      // The binding's marks come first, because `kubectl replace` wipes the template's.
      const holderId = (binding && claimantOf(binding)) ?? claimantOf(template);
      const isReady = (policy: Policy) => !whyNotReady(policy, template);
      return choosePolicy(subjectOf(template), candidatesFor(template), holderId, isReady);
    },
  };
}

export type Caches = ReturnType<typeof openCaches>;
