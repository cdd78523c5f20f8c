// What the revisions of staged workloads need, whatever has become of its template.
import { type Binding, isLeftBehind } from '@flotilla/kinds/binding';
import { idOf } from '@flotilla/kinds/rollout-history';
import { importedServiceOf } from '@flotilla/kinds/service-import';
import { selectorKeysFor } from '@flotilla/kinds/template';
import { isTerminating, keyOf } from '@flotilla/kube';
import type { Caches } from '../caches.ts';
import { isNeededBy } from './needs.ts';

/** A staged workload of which some kept revision needs an object. */
interface User {
  readonly binding: Binding;
  /** Such a revision is on one of its clusters, or may be sent there at any moment. */
  readonly isNeededNow: boolean;
}

export function usersOf(dependency: Binding, caches: Caches): User[] {
  const keys = caches.histories.size > 0 ? selectorKeysFor(dependency.spec.resource) : [];
  const object = caches.templateOf(dependency);
  // No revision needs the endpoints that there were at its time.
  if (object && importedServiceOf(object)) return [];
  return [...new Set(keys.flatMap((key) => caches.historiesByNeed.get(key)))].flatMap((history) => {
    const binding = caches.bindings.get(keyOf(history.metadata));
    const needing = history.revisions.filter((one) => object && isNeededBy(one, object));
    const isItself = keyOf(history.metadata) === keyOf(dependency.metadata);
    return binding && !isItself && !isTerminating(binding) && needing.length > 0
      ? { binding, isNeededNow: needing.some((one) => history.inUse?.includes(idOf(one))) }
      : [];
  });
}

/** The clusters that are to have the object, as far as its own release, if it has one, does not hold it back. */
export function clustersFor(binding: Binding, caches: Caches): string[] {
  const users = usersOf(binding, caches);
  if (users.length === 0 && !isLeftBehind(binding)) return caches.servedOn(binding);

  const isInRelease = caches.historyOf(binding)?.release !== undefined;
  const placed = binding.spec.clusters?.map(({ name }) => name).filter(caches.isOpen) ?? [];
  const needed = users
    .filter(({ isNeededNow }) => isNeededNow || (isInRelease && isLeftBehind(binding)))
    .flatMap((user) =>
      caches
        .servedOn(user.binding)
        .filter((cluster) => user.binding.spec.propagateDeps === true || placed.includes(cluster)),
    );
  const own = !isLeftBehind(binding) ? caches.servedOn(binding) : isInRelease ? placed : [];
  return [...new Set([...own, ...needed])];
}
