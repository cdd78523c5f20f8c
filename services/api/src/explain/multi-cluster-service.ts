// The explanation of a MultiClusterService: why a consumer may not reach it.
import {
  assessWorkload,
  diagnoseService,
  type Fleet,
  type Lag,
  likeliest,
  participantsOf,
  type ServiceFinding,
  type Skipped,
  type WorkloadInputs,
} from '@flotilla/assess';
import { actionOn } from '@flotilla/auth';
import { originOf } from '@flotilla/kinds/binding';
import { heldByService, isActive, MultiClusterService, warningsAbout } from '@flotilla/kinds/multi-cluster-service';
import { isTerminating } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { typeOf } from '@flotilla/kube/kind';
import type { QueryContext } from '../admin/context.ts';
import type { ServiceExplanation } from './explanation.ts';
import { bindingOf, inputsOf } from './inputs.ts';
import { blocked, notPropagated, progressing } from './findings.ts';
import { concluded, networkDown, orWell, reachable } from './reachability.ts';
import { describeSlices } from './slices.ts';
import { listed, typed, withFullStop } from './text/phrases.ts';
import { findingOf } from './text/reasons.ts';

const MAX_PER_CAUSE = 5;

function skipFinding({ cluster, reason, message }: Skipped, fleet: Fleet): ServiceFinding {
  const meant = reason === 'ClusterNotFound' ? likeliest(cluster, [...fleet.clusters.keys()]) : undefined;
  const advice = {
    ClusterNotFound: meant ? `Did you mean ${meant}?` : 'Join it, or take it out of the list.',
    ClusterNotReady: `A cluster that is merely not Ready keeps its endpoints. If it is dead, ${typed(`flotilla drain ${cluster}`)} withdraws them.`,
    APIIncompatible: 'It needs discovery.k8s.io/v1, which came with Kubernetes 1.21.',
    NamespaceNotTaken: 'Give its agent this namespace, or take it out of the list.',
  }[reason];
  return { state: 'Unhealthy', reason, message: withFullStop(message), advice };
}

function lagFindings(lags: readonly Lag[]): ServiceFinding[] {
  const awaited = lags.flatMap(({ cluster, failure }) => (failure ? [] : cluster));
  const failures = lags.flatMap(({ failure }) => failure ?? []).slice(0, MAX_PER_CAUSE);
  return [
    ...failures.map((failure) => blocked('SliceRefused', `A slice is not delivered to ${withFullStop(failure)}`)),
    ...(awaited.length > 0 ? [progressing('InProgress', `Slices are on their way to ${listed(awaited)}.`)] : []),
  ];
}

/** What keeps the Service itself from the clusters. What a skipped cluster lacks is said with that. */
const deliveryFindings = (inputs: WorkloadInputs): ServiceFinding[] =>
  assessWorkload(inputs)
    .reasons.filter(({ state, code }) => state !== 'Healthy' && !['NotDispatched', 'ClusterNotReady'].includes(code))
    .map((reason) => findingOf(reason, inputs.workload));

function whyIdle(mcs: MultiClusterService, { servicesDown }: Fleet): ServiceFinding {
  if (!isTerminating(mcs)) {
    return notPropagated('NotCrossCluster', `Flotilla does not act on it: ${[...warningsAbout(mcs)].join('; ')}.`);
  }
  return servicesDown.includes('network')
    ? networkDown('The network service has to remove its slices, and it is not running.')
    : progressing('Deleting', 'It is being deleted, and waits for its slices to leave the consumers.');
}

export function explainMultiClusterService(
  mcs: MultiClusterService,
  fleet: Fleet,
  context: QueryContext,
): ServiceExplanation {
  const { namespace, name } = mcs.metadata;
  if (!isActive(mcs)) return concluded(mcs, [whyIdle(mcs, fleet)]);

  const workload = { ...typeOf(builtIn.Service), namespace, name };
  const inputs = inputsOf(workload, bindingOf(workload, context), fleet, context);
  if (!inputs.template) {
    const advice = 'Create it there. It needs no policy.';
    return concluded(mcs, [blocked('ServiceNotFound', `There is no Service ${name} on the control plane.`, advice)]);
  }
  if (inputs.binding && originOf(inputs.binding) === 'submitted') {
    const message = `The submitted binding ${inputs.binding.metadata.name} delivers its Service.`;
    return concluded(mcs, [blocked('DeliveredByAnother', message, 'Delete that binding.')]);
  }
  // The records are then as old as the outage, and say nothing of what the providers have.
  if (fleet.servicesDown.includes('network')) {
    return concluded(mcs, [
      networkDown('The network service is not running, so consumers keep the endpoints that they have.'),
    ]);
  }
  const undelivered = deliveryFindings(inputs);
  if (!inputs.binding || !heldByService(inputs.binding)) return concluded(mcs, undelivered);

  const participants = participantsOf(mcs, context.clusters);
  const { providers, lags, clusters } = describeSlices(mcs, participants, context);
  const findings = [
    ...undelivered,
    ...participants.skipped.slice(0, MAX_PER_CAUSE).map((one) => skipFinding(one, fleet)),
    ...providers
      .flatMap(({ cluster, fault }) =>
        fault ? blocked('SlicesNotRead', `On ${cluster.metadata.name}, ${withFullStop(fault)}`) : [],
      )
      .slice(0, MAX_PER_CAUSE),
    ...lagFindings(lags),
    ...diagnoseService({ service: inputs.template, providers, consumers: participants.consumers }),
  ];
  const well = reachable('Every consumer has the Service, and the ready endpoints of the other clusters.');
  return concluded(mcs, orWell(findings, well), clusters);
}

/** Nothing for a caller who may not read it. */
export const reachabilityFor = (mcs: MultiClusterService, fleet: Fleet, context: QueryContext) =>
  context.allows(actionOn('get', MultiClusterService, mcs.metadata))
    ? explainMultiClusterService(mcs, fleet, context)
    : undefined;
