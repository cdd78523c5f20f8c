// The answers to the two RPCs, from what this replica has cached.
import { own } from '@flotilla/base/json';
import { cachedFieldsOf, parseCachedFields } from '@flotilla/kinds/resource-registry';
import { meetsRequirement, parseLabelSelector, type Requirement, type StringMap } from '@flotilla/kube';
import { type Kind, typeOf } from '@flotilla/kube/kind';
import type { wire } from '@flotilla/rpc';
import type { Caches } from './cache/caches.ts';
import type { KindCache } from './cache/kind-cache.ts';
import { bitsRequiredBy } from './cache/label-bits.ts';
import type { Filter } from './cache/sorted-entries.ts';
import { covers } from './cache/usage.ts';

/** A page ends with the item that passes this. It keeps a turn of the event loop short, too. */
const MAX_PAGE_BYTES = 8 << 20;

type Test = Filter['test'];

/** Its test may run for every cached object, so it allocates nothing, and reads no more of an entry than it must. */
function filterFor(kind: Kind, { labelSelector = '', fieldSelector = '' }: wire.SearchListRequest): Filter {
  const cached = cachedFieldsOf(kind).map(({ field }) => field);
  const { matchExpressions = [] } = parseLabelSelector(labelSelector);
  const ofFields = parseCachedFields(kind, fieldSelector).map(({ path, equal, value }): Test => {
    const [field, index] = [path.join('.'), cached.indexOf(path.join('.'))];
    if (index >= 0) return (entry) => (entry.packed.fields[index] === value) === equal;
    return (entry) => ((field === 'metadata.name' ? entry.name : entry.namespace) === value) === equal;
  });
  const [first = () => true, ...others] = [...matchExpressions.map(labelTest), ...ofFields];
  const test = others.reduce((all, one) => (entry) => all(entry) && one(entry), first);
  return { bits: bitsRequiredBy(matchExpressions), test };
}

function labelTest(requirement: Requirement): Test {
  // Neighbours mostly share one object of labels.
  let last: StringMap | undefined;
  let matches = meetsRequirement(requirement, undefined);
  return ({ packed: { labels } }) => {
    if (labels !== last) matches = meetsRequirement(requirement, own(labels, requirement.key));
    last = labels;
    return matches;
  };
}

/** The api may have seen a registry's edit before this replica has. */
const hasAll = ({ target }: KindCache, namespaces: readonly string[] | undefined) =>
  namespaces ? namespaces.every((one) => covers(target, one)) : !target.namespaces;

const describe = ({ target, health }: KindCache) => ({ cluster: target.cluster, ...typeOf(target.kind), ...health });

export function listCached(all: Caches, request: wire.SearchListRequest): wire.SearchListResponse {
  const { apiVersion = '', kind = '', scopes = [], limit = 0 } = request;
  const after = { cluster: '', namespace: '', name: '', ...request.after };
  const found = scopes.flatMap(({ cluster = '', namespaces: named }) => {
    const [cache, namespaces] = [all.get(cluster, { apiVersion, kind }), named?.length ? named : undefined];
    return cache && hasAll(cache, namespaces) ? { cluster, cache, namespaces } : [];
  });
  const caches = found.map(({ cache }): wire.SearchCache => {
    // A status waits until it has lasted, but a reader wants to know at once.
    const isBehind = cache.contents?.informers.some(({ failure }) => failure);
    return { ...describe(cache), ...(isBehind && { state: 'Stale' }) };
  });

  const items: wire.SearchItem[] = [];
  let [bytes, filter]: [number, Filter?] = [0];
  for (const { cluster, cache, namespaces } of found) {
    const { contents } = cache;
    if (!contents || cluster < after.cluster) continue;
    filter ??= filterFor(cache.target.kind, request);
    for (const entry of contents.entries.matching(filter, namespaces, cluster === after.cluster ? after : undefined)) {
      if (items.length >= limit || bytes >= MAX_PAGE_BYTES) return { items, caches, more: true };
      const object = contents.packer.unpack(entry.packed);
      items.push({ position: { cluster, namespace: entry.namespace, name: entry.name }, object });
      bytes += object.length;
    }
  }
  return { items, caches };
}

export const inspectRegistry = (
  all: Caches,
  { uid, generation = 0 }: wire.SearchInspectRequest,
): wire.SearchInspectResponse => ({
  caches: all.all().flatMap((cache) => {
    const selection = cache.usage.selections.find((one) => one.budget.uid === uid && one.generation >= generation);
    return selection ? { ...describe(cache), ...(cache.contents && cache.usage.amountIn(selection)) } : [];
  }),
});
