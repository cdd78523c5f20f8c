import { versionsIn } from '@flotilla/controller';
import type { KubeObject } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';
import type { Cache } from './cache.ts';
import { commonPrefix } from './selection.ts';
import type { View } from './view.ts';

/** No key starts with it. */
const NO_KEYS = '/';

interface References<Referrer extends KubeObject> {
  readonly from: View<Referrer>;
  /** Each is a key, or what a group of keys starts with. */
  readonly of: (referrer: Referrer) => readonly string[];
  /** The reference that would stand for a key, if not the key itself. */
  readonly toKey?: (key: string) => string;
}

/** A view that needs only the objects which others refer to. A change of one of those looks at no other. */
export function referencedView<T extends KubeObject, Referrer extends KubeObject>(
  cache: Cache,
  kind: Kind<T>,
  { from, of, toKey = (key) => key }: References<Referrer>,
): View<T> {
  const referrers = from.indexBySpec(of);
  /** The version in which each came. The cache keeps earlier selections, which must not select what came after them. */
  const addedIn = new Map([...referrers.values()].map((reference) => [reference, 0]));
  let [version, prefix] = [0, addedIn.size > 0 ? commonPrefix([...addedIn.keys()]) : NO_KEYS];
  const selectionAt = (at: number) => ({ prefix, keys: (key: string) => (addedIn.get(toKey(key)) ?? Infinity) <= at });

  const view = cache.partialView(kind, selectionAt(version));
  from.subscribe((change) => {
    const touched = versionsIn(change).flatMap(of);
    const gained = touched.filter((one) => referrers.has(one) && !addedIn.has(one));
    const lost = touched.filter((one) => !referrers.has(one) && addedIn.has(one));
    if (gained.length + lost.length === 0) return;
    version++;
    for (const one of lost) addedIn.delete(one);
    const prefixes = addedIn.size > 0 ? [prefix, ...gained] : gained;
    prefix = prefixes.length > 0 ? commonPrefix(prefixes) : NO_KEYS;
    for (const one of gained) addedIn.set(one, version);
    view.select(selectionAt(version), gained.length > 0 ? commonPrefix(gained) : undefined);
  });
  return view;
}
