// Which clusters a caller's request is about, and in which of their namespaces.
import type { Authorizer, Caller, ResourceAction } from '@flotilla/auth';
import { compareText } from '@flotilla/base/json';
import { SERVED_KINDS } from '@flotilla/kinds';
import { agentOf, Cluster, isUp } from '@flotilla/kinds/cluster';
import { isRegistered, type Registration, registrationOf, ResourceRegistry } from '@flotilla/kinds/resource-registry';
import type { Kind } from '@flotilla/kube/kind';
import { type Cache, followCatalog } from '@flotilla/runtime';
import { clusterProxyAction } from '../members/proxy.ts';
import { isAccessReview, isDiscovery, type ViewRoute } from './route.ts';

/** What one request to a member covers: all that was asked for, or one namespace of it. */
export interface Source {
  /** `CLUSTER`, or `CLUSTER/NAMESPACE` for one of the namespaces that a cluster is read by. */
  readonly key: string;
  readonly cluster: string;
  readonly namespace?: string;
  readonly isReady: boolean;
}

function sourcesOn(member: Cluster, { namespaces }: Registration, { type, resource }: ViewRoute): Source[] {
  const { namespace, name } = resource ?? {};
  const [cluster, isReady] = [member.metadata.name, isUp(member)];
  // A name with no namespace may be of a cluster-scoped kind that only members know. A registry's kinds are all known.
  if (!namespaces || (namespace ? namespaces.includes(namespace) : name && type !== 'search')) {
    return [{ key: cluster, cluster, namespace, isReady }];
  }
  const parts = namespace || name ? [] : namespaces.toSorted((a, b) => compareText(`${a}/`, `${b}/`));
  return parts.map((one) => ({ key: `${cluster}/${one}`, cluster, namespace: one, isReady }));
}

export type Sources = ReturnType<typeof openSources>;

export function openSources(cache: Cache, authorizer: Authorizer) {
  const [clusters, registries] = [cache.view(Cluster), cache.view(ResourceRegistry)];
  const catalog = followCatalog(cache, SERVED_KINDS);
  const kindAt = ({ resource }: ViewRoute): Kind | undefined =>
    resource && catalog().byResource(resource.apiVersion, resource.plural);

  function registrationOn(cluster: Cluster, route: ViewRoute): Registration | undefined {
    const [kind, { type, resource }] = [kindAt(route), route];
    if (type === 'search') return kind && registrationOf(registries.values(), kind, cluster);
    // An agent that has rights to only some namespaces cannot list across them.
    const isOfClusterScope = !resource || isAccessReview(route) || kind?.namespaced === false;
    return isOfClusterScope ? {} : { namespaces: agentOf(cluster)?.namespaces };
  }

  /** The right by which the caller may come in, or else the one that they lack. The right to one cluster will do. */
  function rightTo(route: ViewRoute, verb: string, caller: Caller, names?: readonly string[]): ResourceAction {
    const whole = route.action(verb);
    if (route.type === 'search' || authorizer.allows(caller, whole)) return whole;
    const parts = (names ?? clusters.keys()).map((name) => clusterProxyAction(verb, name));
    return parts.find((part) => authorizer.allows(caller, part)) ?? (names && parts[0]) ?? whole;
  }

  /** In order. */
  const all = (route: ViewRoute): Source[] =>
    clusters
      .values()
      .sort((a, b) => compareText(a.metadata.name, b.metadata.name))
      .flatMap((cluster) => {
        const registration = registrationOn(cluster, route);
        return registration ? sourcesOn(cluster, registration, route) : [];
      });

  return {
    rightTo,
    all,
    hasCluster: (name: string) => clusters.get(name) !== undefined,

    /** Anything else is the control plane's to answer. */
    isOfMembers(route: ViewRoute): boolean {
      const [kind, { type, resource }] = [kindAt(route), route];
      if (type === 'search') return kind !== undefined && isRegistered(registries.values(), kind);
      if (!resource) return isDiscovery(route) && clusters.keys().length > 0;
      return resource.plural !== 'selfsubjectreviews' && resource.plural !== 'watch';
    },

    /** In order, and only of the clusters that the caller may reach with one of these verbs. */
    of(route: ViewRoute, verbs: readonly string[], caller: Caller): Source[] {
      const reachesAll = verbs.some((verb) => authorizer.allows(caller, route.action(verb)));
      const reaches = (name: string) =>
        reachesAll ||
        (route.type !== 'search' && verbs.some((verb) => authorizer.allows(caller, clusterProxyAction(verb, name))));
      return all(route).filter(({ cluster }) => reaches(cluster));
    },
  };
}
