// Decides what is to be adopted, and as what.
import { groupBy } from '@flotilla/base';
import { compareText, jsonEqual, unlessEmpty } from '@flotilla/base/json';
import type { Policy } from '@flotilla/kinds/propagation-policy';
import { rankOf } from '@flotilla/kinds/template';
import {
  groupKindOf,
  identify,
  type KubeObject,
  type LabelSelector,
  matchesLabels,
  referenceTo,
  typeKeyOf,
} from '@flotilla/kube';
import { newNamespace } from '@flotilla/kube/built-in';
import {
  type Adoption,
  adoptionOf,
  type Instance,
  type Instances,
  isOfAdoption,
  policyNameFor,
  replicasOf,
} from './adoption.ts';
import { type OnControlPlane } from './control-plane.ts';
import type { Inventory } from './inventory.ts';
import { type LeftOut, whyLeftOut } from './left-out.ts';
import { portable } from './portable.ts';

interface Candidates {
  readonly instances: readonly Instance[];
  readonly leftOut: readonly LeftOut[];
}

export interface Proposal {
  readonly adoptions: readonly Adoption[];
  readonly leftOut: readonly LeftOut[];
  /** All that is to be written, in an order that is safe to stop in: a policy does nothing until its template comes. */
  readonly objects: readonly KubeObject[];
}

/** What the members alone say. */
export function candidatesIn(inventories: readonly Inventory[], selector: LabelSelector | undefined): Candidates {
  const [instances, leftOut]: [Instance[], LeftOut[]] = [[], []];
  for (const { cluster, objects } of inventories) {
    for (const live of objects.filter(({ metadata }) => !selector || matchesLabels(selector, metadata.labels))) {
      const reason = whyLeftOut(live, objects);
      if (reason) leftOut.push({ object: referenceTo(live), reason });
      else instances.push({ cluster, object: portable(live) });
    }
  }
  return { instances, leftOut };
}

function whyNotAsOne([{ object }, ...others]: Instances): string | undefined {
  if (others.some((one) => one.object.apiVersion !== object.apiVersion)) {
    return 'the members serve it in different versions';
  }
  const differs = others.some((one) => !jsonEqual(one.object.data, object.data));
  return groupKindOf(object) === 'Secret.' && differs
    ? 'its values differ between the members, and an override would show them to anyone who may view policies'
    : undefined;
}

function whyNoRoom(
  instances: Instances,
  { unserved, templates, policies, overrides }: OnControlPlane,
): string | undefined {
  const [{ object }] = instances;
  if (unserved.has(typeKeyOf(object))) {
    return `the control plane does not serve ${object.kind} in ${object.apiVersion}: apply its CRD there first`;
  }
  const name = policyNameFor(referenceTo(object));
  const isNamesake = ({ metadata }: KubeObject) => metadata.name === name;
  if (!templates.has(identify(object))) {
    const isTaken = [...policies, ...overrides].some((one) => isNamesake(one) && !isOfAdoption(one));
    return isTaken ? `the control plane has another policy named ${name}` : undefined;
  }
  const policy = policies.find((one) => isNamesake(one) && isOfAdoption(one));
  if (!policy) return 'the control plane has a template of that name';
  const clusters = policy.spec.placement?.clusterAffinity?.clusterNames ?? [];
  return instances.every(({ cluster }) => clusters.includes(cluster))
    ? 'adopted, and not yet taken over: flotilla explain says why'
    : `adopted from ${clusters.join(', ')}: --undo that, and adopt it from all its clusters at once`;
}

/** Above that of every other policy that would select the template. Nothing if there is none. */
function priorityFor(instances: Instances, name: string, { policies }: OnControlPlane): number | undefined {
  const selects = ({ spec: { resourceSelectors } }: Policy) => {
    const apiVersions = resourceSelectors.map(({ apiVersion }) => apiVersion);
    return instances.some(({ object }) => rankOf(resourceSelectors, { template: object, apiVersions }) > 0);
  };
  const rivals = policies.filter((policy) => policy.metadata.name !== name && selects(policy));
  return rivals.length > 0 ? Math.max(...rivals.map(({ spec }) => spec.priority ?? 0)) + 1 : undefined;
}

/** What runs on a tainted cluster belongs there. Flotilla's own taints, such as a cordon, pass, and are not tolerated. */
function tolerationsFor(instances: Instances, { clusters }: OnControlPlane) {
  const keys = clusters
    .filter(({ metadata }) => instances.some(({ cluster }) => cluster === metadata.name))
    .flatMap(({ spec }) => spec.taints ?? [])
    .filter(({ key, effect }) => effect === 'NoSchedule' && !/(karmada\.io|flotilla\.dev)\//.test(key))
    .map(({ key }) => key);
  return unlessEmpty([...new Set(keys)].map((key) => ({ key, operator: 'Exists', effect: 'NoSchedule' })));
}

/** Divided replicas give a cluster with none no copy, so there the object stays the member's. */
function withoutIdle(all: Instances): { instances: Instances; idle: readonly Instance[] } {
  const [first, ...rest] = all.filter(({ object }) => replicasOf(object) !== 0);
  return first
    ? { instances: [first, ...rest], idle: all.filter(({ object }) => replicasOf(object) === 0) }
    : { instances: all, idle: [] };
}

export function proposalFor(namespace: string, candidates: Candidates, stored: OnControlPlane): Proposal {
  const [adoptions, leftOut]: [Adoption[], LeftOut[]] = [[], [...candidates.leftOut]];
  const groups = [...groupBy(candidates.instances, ({ object }) => identify(object))].sort(([a], [b]) =>
    compareText(a, b),
  );
  for (const [, all] of groups) {
    const { instances, idle } = withoutIdle(all);
    const [{ object: template }] = instances;
    const object = referenceTo(template);
    const reason = whyNoRoom(instances, stored) ?? whyNotAsOne(instances);
    if (reason) {
      leftOut.push({ object, reason });
      continue;
    }
    leftOut.push(...idle.map(({ cluster }) => ({ object, reason: `only on ${cluster}, where it is scaled to 0` })));
    const name = policyNameFor(object);
    const hasOverride = stored.overrides.some(({ metadata }) => metadata.name === name);
    adoptions.push(
      adoptionOf(instances, {
        priority: priorityFor(instances, name, stored),
        hasOverride,
        clusterTolerations: tolerationsFor(instances, stored),
      }),
    );
  }
  const objects = [
    ...(stored.hasNamespace || adoptions.length === 0 ? [] : [newNamespace(namespace)]),
    ...adoptions.flatMap(({ override }) => override ?? []),
    ...adoptions.map(({ policy }) => policy),
    ...adoptions.map(({ template }) => template),
  ];
  return { adoptions, leftOut, objects };
}
