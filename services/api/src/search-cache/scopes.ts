// The parts of the cache that a caller is shown: what is registered, and what they could read through the proxies.
import { actionOn, ADMINS, type Authorizer, type Caller } from '@flotilla/auth';
import { compareText } from '@flotilla/base/json';
import { Cluster, isUp } from '@flotilla/kinds/cluster';
import { ALL_CLUSTERS, registrationOf, ResourceRegistry } from '@flotilla/kinds/resource-registry';
import { isConditionTrue } from '@flotilla/kube';
import type { Ports } from '@flotilla/runtime';
import { fanOut, type Gap } from '../members/fan-out.ts';
import { clusterProxyAction } from '../members/proxy.ts';
import type { CacheQuery } from './query.ts';
import type { Review } from './reviews.ts';

export interface CacheScope {
  readonly cluster: string;
  /** Sorted. Without it, the whole cluster. */
  readonly namespaces?: string[];
}

/** One after another, the reviews of 200 namespaces would outlast the time that a distant member is given. */
const REVIEWS_AT_ONCE = 16;

const SEARCH_PROXY = actionOn('get', { ...ResourceRegistry, plural: 'proxying/proxy' }, { name: 'karmada' });

/** Whether the control plane lets the caller read a cluster, by any of the proxies. */
export function reachOf(authorizer: Authorizer, caller: Caller): (cluster: string) => boolean {
  const reachesAll = [SEARCH_PROXY, clusterProxyAction('get', ALL_CLUSTERS)].some((one) =>
    authorizer.allows(caller, one),
  );
  return (cluster) => reachesAll || authorizer.allows(caller, clusterProxyAction('get', cluster));
}

export function cacheScopes({ cache, clock }: Ports<'cache' | 'clock'>, review: Review) {
  const [clusters, registries] = [cache.view(Cluster), cache.view(ResourceRegistry)];

  function registeredOn(member: Cluster, { kind, namespace }: CacheQuery): CacheScope | undefined {
    const [cluster, registration] = [member.metadata.name, registrationOf(registries.values(), kind, member)];
    if (!registration || (namespace && registration.namespaces?.includes(namespace) === false)) return undefined;
    return { cluster, namespaces: namespace ? [namespace] : registration.namespaces?.slice() };
  }

  /** The member is asked whether or not anything is registered there, or a refusal would show that something is. */
  async function permittedOn(member: Cluster, query: CacheQuery, caller: Caller, signal: AbortSignal) {
    const registered = registeredOn(member, query);
    if (await review(member, caller, query.actionIn(query.namespace))) return { scope: registered, isRefused: false };
    // As the search proxy does, it lists one by one the namespaces that a registry names.
    const [parts, namespaces]: [string[], string[]] = [(!query.namespace && registered?.namespaces) || [], []];
    for (let at = 0; at < parts.length && !signal.aborted; at += REVIEWS_AT_ONCE) {
      const some = parts.slice(at, at + REVIEWS_AT_ONCE);
      const verdicts = await Promise.all(some.map((one) => review(member, caller, query.actionIn(one))));
      namespaces.push(...some.filter((_, index) => verdicts[index]));
    }
    const scope = namespaces.length > 0 ? { cluster: member.metadata.name, namespaces } : undefined;
    return { scope, isRefused: !scope || namespaces.length < parts.length };
  }

  /** A cluster that the caller has no right to is not named, unless they have named it. */
  return async (
    query: CacheQuery,
    caller: Caller,
    reaches: (cluster: string) => boolean,
    signal: AbortSignal,
  ): Promise<{ scopes: CacheScope[]; gaps: Gap[] }> => {
    const isAsked = (name: string) => query.includes(name) && name >= (query.after?.cluster ?? '');
    const asked = clusters
      .values()
      .filter(({ metadata: { name } }) => isAsked(name) && reaches(name))
      .sort((a, b) => compareText(a.metadata.name, b.metadata.name));
    const notReady = ({ metadata }: Cluster): Gap => ({ cluster: metadata.name, reason: 'not_ready' });
    const refused = (cluster: string): Gap => ({ cluster, reason: 'refused' });
    const unknown = query.named.flatMap((cluster): Gap[] =>
      !reaches(cluster) ? [refused(cluster)] : clusters.get(cluster) ? [] : [{ cluster, reason: 'unknown' }],
    );

    if (caller.groups.includes(ADMINS)) {
      const isReady = (cluster: Cluster) => isConditionTrue(cluster, 'Ready');
      const down = asked.filter((one) => !isReady(one) && registeredOn(one, query));
      const scopes = asked.filter(isReady).flatMap((one) => registeredOn(one, query) ?? []);
      return { scopes, gaps: [...unknown, ...down.map(notReady)] };
    }
    const up = new Map(asked.filter(isUp).map((one) => [one.metadata.name, one]));
    const { answers, gaps } = await fanOut(
      clock,
      [...up.keys()],
      async (name, deadline) => [await permittedOn(up.get(name) as Cluster, query, caller, deadline)],
      signal,
    );
    return {
      scopes: answers.flatMap(({ items }) => items[0]?.scope ?? []),
      gaps: [
        ...unknown,
        ...asked.filter((one) => !isUp(one)).map(notReady),
        ...answers.filter(({ items }) => items[0]?.isRefused).map(({ cluster }) => refused(cluster)),
        ...gaps,
      ],
    };
  };
}
