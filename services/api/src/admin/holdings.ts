// Looks up what is on a cluster.
import { type Holding, holdingOn } from '@flotilla/assess';
import type { Binding } from '@flotilla/kinds/binding';
import { bindingKeyOf, type Work } from '@flotilla/kinds/work';
import type { Listers } from './listers.ts';

/** The bindings that are placed on it, are leaving it or have a Work for it, each with that Work. */
export function bindingsOn(cluster: string, listers: Listers): Map<Binding, Work | undefined> {
  const { bindings, bindingsByCluster, bindingsByEviction, worksByCluster } = listers;
  const found = new Map<Binding, Work | undefined>();
  for (const binding of [...bindingsByCluster.get(cluster), ...bindingsByEviction.get(cluster)]) {
    found.set(binding, undefined);
  }
  for (const work of worksByCluster.get(cluster)) {
    const binding = bindings.get(bindingKeyOf(work) ?? '');
    if (binding) found.set(binding, work);
  }
  return found;
}

export const holdingsOn = (cluster: string, listers: Listers): Holding[] =>
  [...bindingsOn(cluster, listers)].flatMap(([binding, work]) => holdingOn(cluster, binding, work) ?? []);
