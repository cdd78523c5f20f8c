// From the override policies that could apply to a manifest to what one cluster gets.
import { FlotillaError, messageOf } from '@flotilla/base';
import { compareText, filterKeys, own } from '@flotilla/base/json';
import { type Cluster, matchesAffinity } from '@flotilla/kinds/cluster';
import { type OverridePolicy, type Overrider, type Overriders, rulesOf } from '@flotilla/kinds/override-policy';
import { rankOf, type Subject, usesVariables } from '@flotilla/kinds/template';
import type { AppliedOverrides, AppliedRule } from '@flotilla/kinds/work';
import { keyOf, type KubeObject, withMetadata } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { Budget } from './budget.ts';
import { overrideWords } from './containers.ts';
import { overrideField } from './field.ts';
import { overrideImages } from './image.ts';
import { at, editAt, editOf } from './pointer.ts';
import { filledOverriders } from './variables.ts';

export interface Overridden extends AppliedOverrides {
  readonly manifest: KubeObject;
}

export class OverrideFailed extends FlotillaError {
  constructor(
    readonly policy: OverridePolicy,
    cause: unknown,
    final = true,
  ) {
    super('Invalid', `${policy.kind} ${keyOf(policy.metadata)}: ${messageOf(cause)}`, { cause, final });
  }
}

const overrideMarks =
  (field: 'labels' | 'annotations') =>
  (object: KubeObject, { operator, value }: Overrider<'labelsOverrider'>, budget: Budget): KubeObject => {
    const marks = object.metadata[field];
    budget.spend('entries', Object.keys(marks ?? {}).length);
    const results = {
      add: () => ({ ...marks, ...value }),
      replace: () => ({ ...marks, ...filterKeys(value, (key) => own(marks, key) !== undefined) }),
      remove: () => filterKeys(marks, (key) => own(value, key) === undefined),
    };
    return withMetadata(object, { [field]: results[operator]() });
  };

function overrideText(object: KubeObject, overrider: Overrider<'plaintext'>, budget: Budget): KubeObject {
  const kind = own<(typeof builtIn)[keyof typeof builtIn]>(builtIn, object.kind);
  return editAt(
    object,
    overrider.path,
    editOf(overrider),
    budget,
    kind?.apiVersion === object.apiVersion ? kind.schema : undefined,
  );
}

const step =
  <Name extends keyof Overriders>(
    name: Name,
    apply: (object: KubeObject, overrider: Overrider<Name>, budget: Budget) => KubeObject,
  ) =>
  (object: KubeObject, overriders: Overriders, budget: Budget) => {
    const entries: readonly Overrider<Name>[] = overriders[name] ?? [];
    return entries.reduce(
      (result, entry, index) => at(`${name}[${index}]`, () => apply(result, entry, budget)),
      object,
    );
  };

/** In the order in which they run within a rule. */
const STEPS = [
  step('imageOverrider', overrideImages),
  step('commandOverrider', overrideWords('command')),
  step('argsOverrider', overrideWords('args')),
  step('labelsOverrider', overrideMarks('labels')),
  step('annotationsOverrider', overrideMarks('annotations')),
  step('fieldOverrider', overrideField),
  step('plaintext', overrideText),
];

/** Those of the policies that select the subject, the most particular last, so that it wins. */
function selecting(subject: Subject, policies: readonly OverridePolicy[]): OverridePolicy[] {
  const rankIn = ({ spec: { resourceSelectors: selectors = [] } }: OverridePolicy) =>
    selectors.length > 0 ? rankOf(selectors, subject) : 1;
  return policies
    .filter((policy) => rankIn(policy) > 0)
    .sort((a, b) => rankIn(a) - rankIn(b) || compareText(a.metadata.name, b.metadata.name));
}

function applyGroup(subject: Subject, cluster: Cluster, policies: readonly OverridePolicy[], budget: Budget) {
  let manifest = subject.template;
  const applied: AppliedRule[] = [];
  for (const policy of selecting(subject, policies)) {
    for (const { targetCluster = {}, overriders } of rulesOf(policy)) {
      if (!matchesAffinity(cluster, targetCluster) || Object.keys(overriders).length === 0) continue;
      try {
        const edits = usesVariables(policy) ? filledOverriders(overriders, cluster) : overriders;
        manifest = STEPS.reduce((result, run) => run(result, edits, budget), manifest);
      } catch (cause) {
        throw new OverrideFailed(policy, cause);
      }
      applied.push({ policyName: policy.metadata.name, overriders });
    }
  }
  return { manifest, applied: applied.sort((a, b) => compareText(a.policyName, b.policyName)) };
}

/** Cluster-wide policies go first, and those of the manifest's namespace select by what they made of it. */
export function applyOverrides(subject: Subject, cluster: Cluster, policies: readonly OverridePolicy[]): Overridden {
  const { namespace } = subject.template.metadata;
  const of = (scope: string | undefined) => policies.filter(({ metadata }) => metadata.namespace === scope);
  const budget = new Budget();
  const first = applyGroup(subject, cluster, of(undefined), budget);
  const second = applyGroup({ ...subject, template: first.manifest }, cluster, namespace ? of(namespace) : [], budget);
  return { manifest: second.manifest, clusterWide: first.applied, namespaced: second.applied };
}

/** All that `applyOverrides` takes from these policies for this cluster. */
export const inputsOn = (cluster: Cluster, policies: readonly OverridePolicy[]): unknown[] =>
  policies
    .map((policy) => ({
      policy: keyOf(policy.metadata),
      selectors: policy.spec.resourceSelectors,
      usesVariables: usesVariables(policy) || undefined,
      overriders: rulesOf(policy).flatMap(({ targetCluster = {}, overriders }) =>
        matchesAffinity(cluster, targetCluster) ? overriders : [],
      ),
    }))
    .filter(({ overriders }) => overriders.length > 0)
    .sort((a, b) => compareText(a.policy, b.policy));

/** The policies that apply on some cluster or other. Where one that goes first can change labels, any later one may. */
export function policiesInPlay(subject: Subject, policies: readonly OverridePolicy[]): OverridePolicy[] {
  const first = selecting(
    subject,
    policies.filter(({ metadata }) => !metadata.namespace),
  );
  const mayRelabel = first
    .flatMap(rulesOf)
    .some(
      ({ overriders: { labelsOverrider = [], plaintext = [] } }) =>
        labelsOverrider.length > 0 || plaintext.some(({ path }) => path.startsWith('/metadata/labels')),
    );
  const second = policies.filter(({ metadata }) => metadata.namespace);
  const certain = selecting(subject, second);
  const possible = mayRelabel ? second.filter((one) => !certain.includes(one)) : [];
  return [...first, ...certain, ...possible.sort((a, b) => compareText(a.metadata.name, b.metadata.name))];
}
