// From one object, as each of its clusters has it, to a template and the policies that give each cluster the same.
import { digestOf, groupBy } from '@flotilla/base';
import { numberAt, own, withValueAt } from '@flotilla/base/json';
import { OverridePolicy, type OverrideRule } from '@flotilla/kinds/override-policy';
import type { Placement } from '@flotilla/kinds/placement';
import { type Policy, PropagationPolicy } from '@flotilla/kinds/propagation-policy';
import { groupKindOf, identityOf, type KubeObject, type ObjectReference, referenceTo } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { typeOf } from '@flotilla/kube/kind';
import { hashedName, isLegalName } from '@flotilla/kube/schema';
import { bundledRulesFor } from '@flotilla/rules';
import { overridersBetween } from './overriders.ts';

/** On the policies that `adopt` makes. It is how a second run, and `--undo`, know them. */
const ADOPTED = 'flotilla.dev/adopted';
const BUILT_IN_KINDS = new Set(Object.values(builtIn).map(groupKindOf));

export const isOfAdoption = ({ metadata }: KubeObject): boolean => own(metadata.labels, ADOPTED) === 'true';

export interface Instance {
  readonly cluster: string;
  /** Without what is the member's own. */
  readonly object: KubeObject;
}

export type Instances = readonly [Instance, ...Instance[]];

export interface Adoption {
  readonly clusters: readonly string[];
  readonly template: KubeObject;
  readonly policy: Policy;
  readonly override?: OverridePolicy;
}

/** Of both policies. Two groups can have a kind of one name, so a custom resource's has a hash. */
export function policyNameFor(reference: ObjectReference): string {
  const name = `adopted-${reference.kind.toLowerCase()}-${reference.name}`;
  return BUILT_IN_KINDS.has(groupKindOf(reference)) && isLegalName(name)
    ? name
    : hashedName(name, identityOf(reference));
}

/** Nothing unless the scheduler can divide them. */
export function replicasOf(object: KubeObject): number | undefined {
  const [rules, replicas] = [bundledRulesFor(object), numberAt(object, 'spec', 'replicas')];
  return rules?.ReviseReplica && !rules.InterpretComponent && rules.InterpretReplica?.(object).replicas === replicas
    ? replicas
    : undefined;
}

/** With the counts as weights and their sum as the total, each cluster's share is exactly its count. */
const dividedAsNow = (instances: Instances): Placement['replicaScheduling'] => ({
  replicaSchedulingType: 'Divided',
  replicaDivisionPreference: 'Weighted',
  weightPreference: {
    staticWeightList: instances.map(({ cluster, object }) => ({
      targetCluster: { clusterNames: [cluster] },
      weight: replicasOf(object) ?? 0,
    })),
  },
});

/** The form that most clusters have is the template, and each other form gets a rule. */
function templateAndRules(instances: Instances, total: number | undefined) {
  const alike = (object: KubeObject) =>
    total === undefined ? object : withValueAt(object, ['spec', 'replicas'], total);
  const [commonest = instances, ...others] = [
    ...groupBy(instances, ({ object }) => digestOf(alike(object))).values(),
  ].sort((a, b) => b.length - a.length);
  const template = alike(commonest[0].object);
  const overrideRules = others.map((group): OverrideRule => ({
    targetCluster: { clusterNames: group.map(({ cluster }) => cluster) },
    overriders: overridersBetween(template, alike(group[0].object)),
  }));
  return { template, overrideRules };
}

interface Surroundings {
  /** What it takes to outrank the other policies that select the template. */
  readonly priority?: number;
  /** An earlier run has left one, which must be replaced even if no rule is needed now. */
  readonly hasOverride?: boolean;
  readonly clusterTolerations?: Placement['clusterTolerations'];
}

export function adoptionOf(
  instances: Instances,
  { priority, hasOverride, clusterTolerations }: Surroundings,
): Adoption {
  const counts = instances.map(({ object }) => replicasOf(object));
  const isDivided = new Set(counts).size > 1 && counts.every((count) => count !== undefined);
  const { template, overrideRules } = templateAndRules(
    instances,
    isDivided ? counts.reduce((a, b) => a + b) : undefined,
  );
  const clusters = instances.map(({ cluster }) => cluster);
  const { namespace, ...selector } = referenceTo(template);
  const metadata = { namespace, name: policyNameFor(referenceTo(template)), labels: { [ADOPTED]: 'true' } };
  const resourceSelectors = [selector];
  const override =
    overrideRules.length > 0 || hasOverride
      ? { ...typeOf(OverridePolicy), metadata, spec: { resourceSelectors, overrideRules } }
      : undefined;
  const spec: Policy['spec'] = {
    resourceSelectors,
    priority,
    placement: {
      clusterAffinity: { clusterNames: clusters },
      clusterTolerations,
      replicaScheduling: isDivided ? dividedAsNow(instances) : undefined,
    },
    conflictResolution: 'Overwrite',
    // It would also keep the pods on a cluster whose share a scale-down has taken away.
    preserveResourcesOnDeletion: isDivided ? undefined : true,
    // In whatever order they are applied, no cluster gets the template without its differences.
    dependentOverrides: override && [metadata.name],
  };
  return { clusters, template, override, policy: { ...typeOf(PropagationPolicy), metadata, spec } };
}
