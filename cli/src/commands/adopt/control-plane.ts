// What the control plane already has in the namespace.
import { groupBy, ignoring } from '@flotilla/base';
import { listAt } from '@flotilla/base/json';
import { Cluster } from '@flotilla/kinds/cluster';
import { OverridePolicy } from '@flotilla/kinds/override-policy';
import { type Policy, PropagationPolicy } from '@flotilla/kinds/propagation-policy';
import { identify, type KubeObject, type ObjectType, typeKeyOf } from '@flotilla/kube';
import { pathOf } from '@flotilla/kube-client';
import { builtIn } from '@flotilla/kube/built-in';
import type { Api } from '../../client/api.ts';

export interface OnControlPlane {
  readonly clusters: readonly Cluster[];
  readonly hasNamespace: boolean;
  /** By `typeKeyOf`, the types that were asked about and are not served. */
  readonly unserved: ReadonlySet<string>;
  /** Of those types, by identity. */
  readonly templates: ReadonlyMap<string, KubeObject>;
  readonly policies: readonly Policy[];
  readonly overrides: readonly OverridePolicy[];
}

export async function templatesOf(api: Api, namespace: string, types: readonly ObjectType[]) {
  const [unserved, templates] = [new Set<string>(), new Map<string, KubeObject>()];
  for (const [key, [{ apiVersion, kind }]] of groupBy(types, typeKeyOf)) {
    const type = await api.typeOf({ apiVersion, kind }).catch(ignoring('NotFound'));
    if (!type) unserved.add(key);
    for (const item of type ? listAt(await api.request('GET', pathOf(type, { namespace })), 'items') : []) {
      const template = { ...(item as KubeObject), apiVersion, kind };
      templates.set(identify(template), template);
    }
  }
  return { unserved, templates };
}

export const onControlPlane = async (
  api: Api,
  namespace: string,
  types: readonly ObjectType[],
): Promise<OnControlPlane> => ({
  clusters: await api.list(Cluster),
  hasNamespace: (await api.get(builtIn.Namespace, { name: namespace })) !== undefined,
  ...(await templatesOf(api, namespace, types)),
  policies: await api.list(PropagationPolicy, namespace),
  overrides: await api.list(OverridePolicy, namespace),
});
