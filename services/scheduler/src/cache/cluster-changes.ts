// Which changes to a cluster are worth deciding a binding again for.
import { jsonEqual } from '@flotilla/base/json';
import { type Change, changed } from '@flotilla/controller';
import type { Binding } from '@flotilla/kinds/binding';
import { agentOf, type Cluster, freeResourcesOf } from '@flotilla/kinds/cluster';
import { isConditionTrue, isTerminating } from '@flotilla/kube';
import { Fleet } from '../decision/fleet.ts';
import { profileOf } from '../decision/profile.ts';

/** All that the filters and the spread read of a cluster. */
export const eligibilityChanged = changed((cluster: Cluster) => {
  const { provider, region, zones, taints } = cluster.spec;
  return [
    cluster.metadata.labels,
    isTerminating(cluster),
    provider,
    region,
    zones,
    taints,
    cluster.status?.apiEnablements,
    agentOf(cluster)?.namespaces,
  ];
});

/** Whether something that did not fit might now. Room can move between nodes while its sum stays the same. */
export function mayHaveMoreRoom({ before, after }: Change<Cluster>): boolean {
  if (!before || !after) return false;
  const [was, is] = [freeResourcesOf(before), freeResourcesOf(after)];
  const hasGrown = [...is].some(([resource, amount]) => amount > (was.get(resource) ?? 0n));
  return hasGrown || !jsonEqual(before.status?.nodeRoom, after.status?.nodeRoom);
}

/** Tells the bindings that see a difference between the cluster as it was and as it is. */
export function mattersTo({ before, after }: Change<Cluster>): (binding: Binding) => boolean {
  const sides = [before, after].map((cluster) => cluster && { cluster, alone: new Fleet([cluster]) });
  return (binding) => {
    const [was, is] = sides.map((side) => {
      if (!side) return undefined;
      const profile = profileOf(binding, side.alone);
      // The message of one that is not placed counts every cluster.
      const isIrrelevant = profile.tiers.every(([tier = -1]) => tier < 0) && isConditionTrue(binding, 'Scheduled');
      const isHeld = binding.spec.clusters?.some(({ name }) => name === side.cluster.metadata.name);
      return isIrrelevant && !isHeld ? undefined : [profile, isTerminating(side.cluster)];
    });
    return !jsonEqual(was, is);
  };
}
