import { own, stringAt } from '@flotilla/base/json';
import { SERVED_KINDS } from '@flotilla/kinds';
import { type Binding, BINDING_KINDS, originOf } from '@flotilla/kinds/binding';
import { Cluster } from '@flotilla/kinds/cluster';
import { OVERRIDE_KINDS } from '@flotilla/kinds/override-policy';
import { claimantKeyOf, POLICY_KINDS } from '@flotilla/kinds/propagation-policy';
import { History } from '@flotilla/kinds/rollout-history';
import { SNAPSHOT_KINDS } from '@flotilla/kinds/snapshot';
import { AWAITING_EDIT, NOT_PROPAGATED } from '@flotilla/kinds/template';
import { clusterOf, manifestsOf, Work } from '@flotilla/kinds/work';
import { identify, type KubeObject } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import type { Kind } from '@flotilla/kube/kind';
import {
  indexBindingsByTemplate,
  indexPoliciesByTemplate,
  indexWorksByBinding,
  Inventory,
  type Ports,
} from '@flotilla/runtime';

/** The key of the policy that holds the binding, if one does. */
export const policyKeyOf = (binding: Binding): string | undefined =>
  originOf(binding) === 'policy' ? claimantKeyOf(binding) : undefined;

const isNoted = ({ metadata: { annotations } }: KubeObject) =>
  [NOT_PROPAGATED, AWAITING_EDIT].some((note) => own(annotations, note) !== undefined);

/** The Namespace that a Work carries, if it carries one. */
const namespacesIn = (work: Work) =>
  clusterOf(work)
    ? manifestsOf(work).map(({ kind, metadata }) => (kind === 'Namespace' ? metadata.name : undefined))
    : [];

/** What the admin queries look up in the cache. */
export function openRecords({ cache }: Ports<'cache'>) {
  const bindings = cache.view(...BINDING_KINDS);
  const inventory = new Inventory(cache, SERVED_KINDS);
  return {
    bindings,
    inventory,
    /** By identity, the templates on which the detector has noted why it holds back. */
    notedTemplates: inventory.all.index((object) => (isNoted(object) ? [identify(object)] : [])),
    objectsOf: (kind: Kind) => cache.view(kind).values(),
    clusters: cache.view(Cluster),
    policies: cache.view(...POLICY_KINDS),
    policiesFor: indexPoliciesByTemplate(cache),
    overrides: cache.view(...OVERRIDE_KINDS),
    snapshots: cache.view(...SNAPSHOT_KINDS),
    histories: cache.view(History),
    bindingsByCluster: bindings.index(({ spec }) => spec.clusters?.map(({ name }) => name) ?? []),
    bindingsByPolicy: bindings.index((binding) => [policyKeyOf(binding)]),
    bindingsByTemplate: indexBindingsByTemplate(cache),
    worksByBinding: indexWorksByBinding(cache),
    worksByNamespace: cache.view(Work).index(namespacesIn),
    eventsByUid: cache.view(builtIn.Event).index((event) => [stringAt(event, 'involvedObject', 'uid')]),
  };
}

export type Records = ReturnType<typeof openRecords>;
