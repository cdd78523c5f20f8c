import {
  type Binding,
  BINDING_KINDS,
  claimantKeyOf,
  Cluster,
  CONTROL_PLANE_KINDS,
  History,
  originOf,
  POLICY_KINDS,
} from '@flotilla/model';
import { followCatalog, type Runtime } from '@flotilla/runtime';

/** The key of the policy that holds the binding, if one does. */
export const policyKeyOf = (binding: Binding): string | undefined =>
  originOf(binding) === 'policy' ? claimantKeyOf(binding) : undefined;

/** What the admin queries look up in the cache. */
export function openRecords({ cache }: Runtime) {
  const bindings = cache.view(...BINDING_KINDS);
  return {
    bindings,
    clusters: cache.view(Cluster),
    policies: cache.view(...POLICY_KINDS),
    histories: cache.view(History),
    catalog: followCatalog(cache, CONTROL_PLANE_KINDS),
    bindingsByCluster: bindings.index(({ spec }) => spec.clusters?.map(({ name }) => name) ?? []),
    bindingsByPolicy: bindings.index((binding) => [policyKeyOf(binding)]),
  };
}

export type Records = ReturnType<typeof openRecords>;
