// ResourceRegistries, and reading the cache.
import * as make from './objects.ts';

export const SEARCH = '/apis/search.karmada.io/v1alpha1';
const SOURCE = 'resource.karmada.io/cached-from-cluster';

export const selecting = (apiVersion, kind, namespace) => ({ apiVersion, kind, namespace });

export const registry = (name, resourceSelectors, spec) => ({
  apiVersion: 'search.karmada.io/v1alpha1',
  kind: 'ResourceRegistry',
  metadata: { name },
  spec: { resourceSelectors, ...spec },
});

export const searchRole = (name) => ({
  ...make.clusterRole(name),
  rules: [{ apiGroups: ['search.karmada.io'], resources: ['search/api'], resourceNames: ['cache'], verbs: ['get'] }],
});

export const placeOf = ({ metadata: { annotations, namespace, name } }) =>
  [annotations[SOURCE], namespace, name].filter(Boolean).join('/');

/** `places` has `cluster/namespace/name` for each item. */
export async function cached(api, path, headers) {
  const reply = await api.raw('GET', `${SEARCH}/search/cache${path}`, undefined, headers);
  const body = JSON.parse(reply.text);
  const warnings = [reply.headers.warning ?? []].flat().map((one) => JSON.parse(one.slice('299 - '.length)));
  return { ...reply, body, warnings, places: body.items?.map(placeOf) };
}
