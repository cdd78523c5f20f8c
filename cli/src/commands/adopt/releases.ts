// Decides which adoptions `--undo` takes back.
import { groupBy } from '@flotilla/base';
import { type Binding, destinationsOf } from '@flotilla/kinds/binding';
import type { OverridePolicy } from '@flotilla/kinds/override-policy';
import { claimantKeyOf, type Policy } from '@flotilla/kinds/propagation-policy';
import { identityOf, keyOf, type KubeObject, matchesLabels, type ObjectReference, referenceTo } from '@flotilla/kube';
import { policyNameFor } from './adoption.ts';
import type { LeftOut } from './left-out.ts';
import type { AdoptOptions } from './options.ts';

export interface Adopted {
  readonly policies: readonly Policy[];
  readonly overrides: readonly OverridePolicy[];
  /** By identity. */
  readonly templates: ReadonlyMap<string, KubeObject>;
  readonly bindings: readonly Binding[];
}

/** After a run that stopped half way, either way, there may be no template. */
export interface Release {
  readonly object: ObjectReference;
  /** Of its policy and its override. */
  readonly name: string;
  readonly template?: KubeObject;
  readonly clusters: readonly string[];
}

/** Nothing if the policy has been edited to select anything else. */
export function subjectOf({ metadata, spec }: Policy | OverridePolicy): ObjectReference | undefined {
  const [selector, ...more] = spec.resourceSelectors ?? [];
  if (!selector?.name || more.length > 0) return undefined;
  const object = {
    apiVersion: selector.apiVersion,
    kind: selector.kind,
    namespace: metadata.namespace,
    name: selector.name,
  };
  return policyNameFor(object) === metadata.name ? object : undefined;
}

export function releasesOf(
  { policies, overrides, templates, bindings }: Adopted,
  { cluster: named, selector }: Pick<AdoptOptions, 'cluster' | 'selector'>,
) {
  const [releases, leftOut]: [Release[], LeftOut[]] = [[], []];
  const bindingsByTemplate = new Map(bindings.map((binding) => [identityOf(binding.spec.resource), binding]));
  const policiesByName = new Map(policies.map((policy) => [policy.metadata.name, policy]));
  for (const [name, group] of groupBy([...policies, ...overrides], ({ metadata }) => metadata.name)) {
    const [first] = group;
    const object = subjectOf(first);
    if (!object || !group.every(subjectOf)) {
      leftOut.push({ object: referenceTo(first), reason: 'it has been edited to select other objects' });
      continue;
    }
    const [template, binding, policy] = [
      templates.get(identityOf(object)),
      bindingsByTemplate.get(identityOf(object)),
      policiesByName.get(name),
    ];
    const clusters = binding ? destinationsOf(binding) : [];
    const placed = clusters.length > 0 ? clusters : (policy?.spec.placement?.clusterAffinity?.clusterNames ?? []);
    const others = named ? placed.filter((cluster) => !named.includes(cluster)) : [];
    if (selector && template && !matchesLabels(selector, template.metadata.labels)) continue;
    if (others.length > 0 && others.length === placed.length) continue;

    const holder = template && claimantKeyOf(template);
    if (others.length > 0) {
      leftOut.push({ object, reason: `it is also on ${others.join(', ')}: name all its clusters, or none` });
    } else if (holder && holder !== keyOf(first.metadata)) {
      leftOut.push({ object, reason: `policy ${holder} holds it now` });
    } else if (template && !policy) leftOut.push({ object, reason: `its policy ${name} has been deleted` });
    else releases.push({ object, name, template, clusters });
  }
  return { releases, leftOut };
}
