// The transaction in which a MultiClusterService claims its Service. Letting go is the same as for a policy.
import { type Binding, bindingKindOf, withOrigin } from '@flotilla/kinds/binding';
import { heldByService, MultiClusterService, policyFor, withServiceClaim } from '@flotilla/kinds/multi-cluster-service';
import { withSettingsOf } from '@flotilla/kinds/placement';
import { claimantKeyOf } from '@flotilla/kinds/propagation-policy';
import { withoutNotes } from '@flotilla/kinds/template';
import { type KubeEvent, type KubeObject, normalEvent } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';
import type { Effect } from '@flotilla/runtime';
import { put, specUnchanged } from '@flotilla/store';
import { bindingOf, type BindingState } from '../bindings.ts';
import { takeSnapshot } from '../snapshots/plan.ts';
import { specFor } from './policy-spec.ts';

interface ServiceClaim extends BindingState {
  readonly kind: Kind;
  readonly template: KubeObject;
  readonly mcs: MultiClusterService;
  /** The names of all clusters. */
  readonly fleet: readonly string[];
}

function takeoverEvents({ template, mcs, binding }: ServiceClaim): KubeEvent[] {
  if (binding && heldByService(binding)) return [];
  const holder = binding && claimantKeyOf(binding);
  const message =
    `MultiClusterService ${mcs.metadata.name} has taken the Service${holder ? ` from policy ${holder}` : ''}. ` +
    'Policies now ignore it, and it overwrites any Service of that name on the providers and consumers';
  return [mcs, template].map((about) => normalEvent(about, 'ServiceClaimed', message));
}

export function claimService(state: ServiceClaim): Effect[] {
  const { kind, template, mcs, fleet, bindingName, binding, snapshot } = state;
  const [policy, marked] = [policyFor(mcs, fleet), withServiceClaim(withoutNotes(template), mcs)];
  const bound = bindingOf(marked, state, specFor(marked, policy, { demand: { replicas: 0 } }, binding));
  return [
    specUnchanged(MultiClusterService, mcs),
    put(kind, template, marked),
    put(
      bindingKindOf(bindingName),
      binding,
      withSettingsOf(withOrigin(withServiceClaim(bound, mcs), 'policy'), policy),
    ),
    takeSnapshot(bindingName, snapshot, marked),
    ...takeoverEvents(state),
  ];
}

/** A Service that is no longer shared must not hold up a drain. */
export const withoutServiceTolerations = (binding: Binding): Binding =>
  heldByService(binding)
    ? { ...binding, spec: { ...binding.spec, placement: { ...binding.spec.placement, clusterTolerations: undefined } } }
    : binding;
