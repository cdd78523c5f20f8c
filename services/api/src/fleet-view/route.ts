// The two ways into the merged view, and the right that each needs.
import { actionOn, type ResourceAction } from '@flotilla/auth';
import { Cluster } from '@flotilla/kinds/cluster';
import { ALL_CLUSTERS, FLEET_SEGMENT, ResourceRegistry } from '@flotilla/kinds/resource-registry';
import { parseRoute, type Route } from '@flotilla/kube-server';
import { clusterProxyAction, proxiedPath } from '../members/proxy.ts';

const CLUSTERS = `/apis/${Cluster.apiVersion}/${Cluster.plural}/`;
const PROXYING = `/apis/${ResourceRegistry.apiVersion}/proxying/`;
const ON_ALL_CLUSTERS = new RegExp(`^${CLUSTERS}(?:\\*|%2[Aa])/proxy(/${FLEET_SEGMENT})?([/?].*)?$`, 's');
const ON_SEARCH_PROXY = new RegExp(`^${PROXYING}([^/?]+)/proxy([/?].*)?$`, 's');
/** A pod's, Service's or Node's `proxy` goes on with a path of its own. */
const WITH_TAIL = /^(\/api\/v1\/(?:namespaces\/[^/?]+\/(?:pods|services)|nodes)\/[^/?]+\/proxy)(\/[^?]*)(.*)$/s;

/** For the router, to which a bare `*` is a wildcard. */
export const ROUTES = [`${CLUSTERS}:name(^\\x2a$)/proxy`, `${PROXYING}:name/proxy`];

export interface ViewRoute extends Route {
  /** `fleet` is `clusters` for tools that expect one cluster: its names are unique, and its discovery is the members'. */
  readonly type: 'search' | 'clusters' | 'fleet';
  /** What follows the proxy's own path. */
  readonly url: string;
  /** What follows the subresource. */
  readonly tail: string;
  /** The right to the whole of it. */
  readonly action: (verb: string) => ResourceAction;
}

function behind(rest: string | undefined) {
  const url = proxiedPath(rest);
  const [, head, tail = '', query = ''] = WITH_TAIL.exec(url) ?? [];
  return { ...parseRoute(head ? head + query : url), url, tail };
}

export function viewRouteOf(url = ''): ViewRoute | undefined {
  const [isOnAll, isFleet, path] = ON_ALL_CLUSTERS.exec(url) ?? [];
  if (isOnAll) {
    const action = (verb: string) => clusterProxyAction(verb, ALL_CLUSTERS);
    return { ...behind(path), type: isFleet ? 'fleet' : 'clusters', action };
  }
  const [, name, rest] = ON_SEARCH_PROXY.exec(url) ?? [];
  const action = (verb: string) => actionOn(verb, { ...ResourceRegistry, plural: 'proxying/proxy' }, { name });
  return name ? { ...behind(rest), type: 'search', action } : undefined;
}

/** It changes nothing, and k9s asks one before all that it does. */
export const isAccessReview = ({ type, resource }: ViewRoute): boolean =>
  type !== 'search' &&
  resource?.apiVersion === 'authorization.k8s.io/v1' &&
  resource.plural === 'selfsubjectaccessreviews' &&
  !resource.name;

export const isDiscovery = ({ type, path }: ViewRoute): boolean =>
  type === 'fleet' && /^\/(api(\/v1)?|apis(\/[\w.-]+){0,2})$/.test(path);
