import {
  type Binding,
  BINDING_KINDS,
  bindingKeyOf,
  builtIn,
  claimantKeyOf,
  Cluster,
  CONTROL_PLANE_KINDS,
  History,
  identityOf,
  type Kind,
  originOf,
  POLICY_KINDS,
  SNAPSHOT_KINDS,
  stringAt,
  Work,
} from '@flotilla/model';
import { Inventory, type Runtime } from '@flotilla/runtime';

/** The key of the policy that holds the binding, if one does. */
export const policyKeyOf = (binding: Binding): string | undefined =>
  originOf(binding) === 'policy' ? claimantKeyOf(binding) : undefined;

/** What the admin queries look up in the cache. */
export function openRecords({ cache }: Runtime) {
  const bindings = cache.view(...BINDING_KINDS);
  return {
    bindings,
    inventory: new Inventory(cache, CONTROL_PLANE_KINDS),
    objectsOf: (kind: Kind) => [...cache.table(kind).contents.values()],
    clusters: cache.view(Cluster),
    policies: cache.view(...POLICY_KINDS),
    snapshots: cache.view(...SNAPSHOT_KINDS),
    histories: cache.view(History),
    bindingsByCluster: bindings.index(({ spec }) => spec.clusters?.map(({ name }) => name) ?? []),
    bindingsByPolicy: bindings.index((binding) => [policyKeyOf(binding)]),
    bindingsByTemplate: bindings.index(({ spec }) => [identityOf(spec.resource)]),
    worksByBinding: cache.view(Work).index((work) => [bindingKeyOf(work)]),
    eventsByUid: cache.view(builtIn.Event).index((event) => [stringAt(event, 'involvedObject', 'uid')]),
  };
}

export type Records = ReturnType<typeof openRecords>;
