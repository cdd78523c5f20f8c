import { jsonEqual } from '@flotilla/base/json';
import type { Cluster } from '@flotilla/kinds/cluster';
import { OVERRIDE_KINDS, type OverridePolicy } from '@flotilla/kinds/override-policy';
import { slotOf, slotsCovering } from '@flotilla/kinds/template';
import { type KubeObject, type ObjectReference, referenceTo } from '@flotilla/kube';
import type { Cache, Inventory, ObjectChange } from '@flotilla/runtime';
import { applyOverrides, type Overridden, policiesInPlay } from './apply.ts';

/** Overrides one manifest for one cluster. It throws `Invalid` if an override cannot be applied. */
export type Override = (manifest: KubeObject) => Overridden;

const everythingIn = (namespace = '') => `*/${namespace}`;

const slotsOfPolicy = ({ metadata, spec }: OverridePolicy) =>
  spec.resourceSelectors?.length ? spec.resourceSelectors.map(slotOf) : [everythingIn(metadata.namespace)];

/** The slots of every override policy that could apply to the object. */
export const overrideSlotsCovering = (object: ObjectReference): string[] => [
  ...slotsCovering(object),
  everythingIn(object.namespace),
  everythingIn(),
];

/** Whether a change to a cluster can change which rules target it. */
export function changesTargeting({ before, after }: ObjectChange<Cluster>): boolean {
  const traitsOf = (one?: Cluster) => one && [one.metadata.labels, one.spec.provider, one.spec.region, one.spec.zones];
  return !jsonEqual(traitsOf(before), traitsOf(after));
}

export function openOverrides(cache: Cache, templates: Inventory) {
  const policies = cache.view(...OVERRIDE_KINDS);
  const bySlot = policies.index(slotsOfPolicy);
  const candidatesFor = (object: ObjectReference) => [
    ...new Set(overrideSlotsCovering(object).flatMap((slot) => bySlot.get(slot))),
  ];
  return {
    mayApplyTo: (object: ObjectReference) => candidatesFor(object).length > 0,

    selecting: (template: KubeObject) =>
      policiesInPlay(
        { template, apiVersions: templates.catalog().apiVersionsOf(template) },
        candidatesFor(referenceTo(template)),
      ),

    /** Takes the policies as they are now, unless it is given them. */
    on(
      cluster: Cluster,
      template: KubeObject,
      candidates: readonly OverridePolicy[] = candidatesFor(referenceTo(template)),
    ): Override {
      const apiVersions = templates.catalog().apiVersionsOf(template);
      return (manifest) => applyOverrides({ template: manifest, apiVersions }, cluster, candidates);
    },

    /** Calls back with each slot whose policies have changed. */
    onChange(listener: (slot: string) => void): void {
      policies.onChange(({ before, after }) => {
        for (const policy of [before, after]) if (policy) slotsOfPolicy(policy).forEach((slot) => listener(slot));
      });
    },
  };
}
