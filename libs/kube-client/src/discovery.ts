import { ignoring } from '@flotilla/base';
import { compareText, listAt, stringAt } from '@flotilla/base/json';
import type { ApiEnablement } from '@flotilla/kinds/cluster';
import type { KubeClient } from './client.ts';

const AGGREGATED = 'application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,application/json';

/** One apiVersion of a server. It has no `resources` if the server could not say what they are. */
type Served = ApiEnablement;

const byName = (resources: { name: string; kind: string }[]) =>
  resources.filter(({ name, kind }) => kind && !name.includes('/')).sort((a, b) => compareText(a.name, b.name));
const text = (root: unknown, ...path: string[]) => stringAt(root, ...path) ?? '';

const fromAggregated = (root: unknown): Served[] =>
  listAt(root, 'items').flatMap((group) =>
    listAt(group, 'versions').map((version) => {
      const resources = listAt(version, 'resources').map((one) => ({
        name: text(one, 'resource'),
        kind: text(one, 'responseKind', 'kind'),
      }));
      return {
        groupVersion: [text(group, 'metadata', 'name'), text(version, 'version')].filter(Boolean).join('/'),
        resources: text(version, 'freshness') === 'Stale' ? undefined : byName(resources),
      };
    }),
  );

/** Servers before Kubernetes 1.30 need a request for each apiVersion. */
function fromLegacy(client: KubeClient, prefix: string, root: unknown, signal: AbortSignal): Promise<Served[]> {
  const ofGroups = listAt(root, 'groups').flatMap((group) =>
    listAt(group, 'versions').map((one) => text(one, 'groupVersion')),
  );
  const served = [...listAt(root, 'versions').map(String), ...ofGroups].map(async (groupVersion) => {
    const list = await client
      .request('GET', `${prefix}/${groupVersion}`, { signal })
      .catch(ignoring('NotFound', 'Forbidden', 'InternalError'));
    const resources = listAt(list, 'resources').map((one) => ({ name: text(one, 'name'), kind: text(one, 'kind') }));
    return { groupVersion, resources: list === undefined ? undefined : byName(resources) };
  });
  return Promise.all(served);
}

/** What a server serves, in order of apiVersion. */
export async function discover(client: KubeClient, signal: AbortSignal): Promise<Served[]> {
  const served: Served[] = [];
  // In turn, so that one connection does.
  for (const prefix of ['/api', '/apis']) {
    const root = await client.request('GET', prefix, { accept: AGGREGATED, signal });
    const isAggregated = text(root, 'kind') === 'APIGroupDiscoveryList';
    served.push(...(isAggregated ? fromAggregated(root) : await fromLegacy(client, prefix, root, signal)));
  }
  return served.sort((a, b) => compareText(a.groupVersion, b.groupVersion));
}
