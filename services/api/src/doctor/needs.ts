// The rights that Flotilla uses on one member, given what it has to deliver there.
import type { NeededRight, Right } from '@flotilla/doctor';
import { agentOf, type Cluster, takesNamespace } from '@flotilla/kinds/cluster';
import { type KubeObject, splitApiVersion } from '@flotilla/kube';
import type { TokenClaims } from '@flotilla/kube-client';

const FOLLOWING = ['list', 'watch'];
const WRITING = ['get', 'create', 'update', 'patch', 'delete'];

const rightsTo = (purpose: NeededRight['purpose'], verbs: readonly string[], target: Omit<Right, 'verb'>) =>
  verbs.map((verb): NeededRight => ({ purpose, verb, ...target }));

/** Where it follows objects: everywhere, unless its agent has only some namespaces. */
export const scopesOf = (cluster: Cluster): readonly (string | undefined)[] =>
  agentOf(cluster)?.namespaces ?? [undefined];

/** Nothing if the member does not serve the kind, which no right would cure. */
function resourceFor({ status }: Cluster, { apiVersion, kind }: KubeObject) {
  const api = status?.apiEnablements?.find(({ groupVersion }) => groupVersion === apiVersion);
  const resource = api?.resources?.find((one) => one.kind === kind)?.name;
  return resource && { group: splitApiVersion(apiVersion).group, resource };
}

function toDeliver(cluster: Cluster, manifests: readonly KubeObject[]): NeededRight[] {
  const samples = new Map(manifests.map((one) => [[one.apiVersion, one.kind, one.metadata.namespace].join(), one]));
  return [...samples.values()].flatMap((manifest) => {
    const [target, { namespace }] = [resourceFor(cluster, manifest), manifest.metadata];
    if (!target || !takesNamespace(cluster, namespace)) return [];
    return [
      ...rightsTo('delivery', WRITING, { ...target, namespace }),
      ...scopesOf(cluster).flatMap((scope) => rightsTo('delivery', FOLLOWING, { ...target, namespace: scope })),
    ];
  });
}

/** Each once. `tokens` are those that Flotilla renews. */
export function neededRights(
  cluster: Cluster,
  manifests: readonly KubeObject[],
  tokens: readonly TokenClaims[],
): NeededRight[] {
  const core = (resource: string) => ({ group: '', resource });
  const ofWholeCluster = [
    ...['nodes', 'pods'].flatMap((resource) => rightsTo('room', FOLLOWING, core(resource))),
    ...['users', 'groups'].flatMap((resource) => rightsTo('proxy', ['impersonate'], core(resource))),
  ];
  const all = [
    ...(agentOf(cluster)?.namespaces ? [] : ofWholeCluster),
    ...tokens.flatMap(({ account }) =>
      account ? rightsTo('renewal', ['create'], { ...core('serviceaccounts'), subresource: 'token', ...account }) : [],
    ),
    ...scopesOf(cluster).flatMap((namespace) => [
      ...rightsTo('quotas', FOLLOWING, { ...core('resourcequotas'), namespace }),
      ...rightsTo('autoscalers', FOLLOWING, { group: 'autoscaling', resource: 'horizontalpodautoscalers', namespace }),
    ]),
    ...toDeliver(cluster, manifests),
  ];
  return [...new Map(all.map((right) => [JSON.stringify(right), right])).values()];
}
