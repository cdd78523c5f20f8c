import { jsonEqual } from '@flotilla/base/json';
import type { Binding } from '@flotilla/kinds/binding';
import { keyOf } from '@flotilla/kube';
import type { GroupRule } from '../decision/fleet-state.ts';

export const GROUP_RULES: readonly GroupRule[] = ['affinityGroup', 'antiAffinityGroup'];

export function groupKeyOf({ metadata, spec }: Binding, rule: GroupRule): string | undefined {
  const group = spec.workloadAffinityGroups?.[rule];
  return group ? `${rule} ${metadata.namespace ?? ''} ${group}` : undefined;
}

/** Where the members of each workload affinity group are. */
export class Groups {
  readonly #groupsOf = new Map<string, readonly string[]>();
  /** By group, then by binding. */
  readonly #clusters = new Map<string, Map<string, readonly string[]>>();

  /** Replaces what is known of a binding by these versions of it, and returns the groups that this changes. */
  set(key: string, versions: readonly Binding[]): string[] {
    const now = new Map<string, readonly string[]>();
    for (const version of versions) {
      const names = version.spec.clusters?.map(({ name }) => name) ?? [];
      for (const group of GROUP_RULES.flatMap((rule) => groupKeyOf(version, rule) ?? [])) {
        now.set(group, [...new Set([...(now.get(group) ?? []), ...names])].sort());
      }
    }
    const affected = new Set([...(this.#groupsOf.get(key) ?? []), ...now.keys()]);
    if (now.size > 0) this.#groupsOf.set(key, [...now.keys()]);
    else this.#groupsOf.delete(key);
    return [...affected].filter((group) => this.#place(group, key, now.get(group) ?? []));
  }

  /**
   * The clusters of the binding's peers. Of anti-affinity peers that already share one, the first by key stays, so it
   * sees none there.
   */
  clustersOfPeers(binding: Binding, rule: GroupRule): Set<string> {
    const key = keyOf(binding.metadata);
    const keeps = (cluster: string, peer: string) =>
      rule === 'antiAffinityGroup' && key < peer && binding.spec.clusters?.some(({ name }) => name === cluster);
    const peers = [...(this.#clusters.get(groupKeyOf(binding, rule) ?? '') ?? [])].filter(([peer]) => peer !== key);
    return new Set(peers.flatMap(([peer, clusters]) => clusters.filter((cluster) => !keeps(cluster, peer))));
  }

  #place(group: string, key: string, clusters: readonly string[]): boolean {
    const members = this.#clusters.get(group) ?? new Map<string, readonly string[]>();
    const isChange = !jsonEqual(members.get(key) ?? [], clusters);
    if (clusters.length > 0) members.set(key, clusters);
    else members.delete(key);
    if (members.size > 0) this.#clusters.set(group, members);
    else this.#clusters.delete(group);
    return isChange;
  }
}
