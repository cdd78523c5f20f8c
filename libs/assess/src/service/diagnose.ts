// Why a service whose slices have all been delivered may still not answer.
import { firstFew } from '@flotilla/base';
import { listAt, objectAt, stringAt, unlessEmpty } from '@flotilla/base/json';
import type { Cluster } from '@flotilla/kinds/cluster';
import { countEndpoints, type Provider, type ProviderState } from '@flotilla/kinds/endpoint-slice';
import type { KubeObject } from '@flotilla/kube';
import { compareStates, type State } from '../state.ts';
import { overlappingRanges, sharedAddress } from './overlaps.ts';

const MAX_NAMED = 5;

export interface ServiceFinding {
  readonly state: State;
  readonly reason: string;
  readonly message: string;
  readonly advice?: string;
}

interface ServiceInputs {
  /** The Service that clients call, or a ServiceImport, which has its ports in the same place. */
  readonly service: KubeObject;
  readonly providers: readonly (Provider & ProviderState)[];
  readonly consumers: readonly Cluster[];
}

const listed = (names: readonly string[]) => firstFew(names, MAX_NAMED);
const namesOf = (providers: readonly Provider[]) => listed(providers.map(({ cluster }) => cluster.metadata.name));

function* endpointFindings(service: KubeObject, providers: readonly Provider[]): Iterable<ServiceFinding> {
  const { total, ready } = countEndpoints(providers.flatMap(({ slices }) => slices));
  const selector = Object.entries(unlessEmpty(objectAt(service, 'spec', 'selector')) ?? {});
  const labels = selector.map((pair) => pair.join('=')).join(',');
  if (total === 0) {
    yield {
      state: 'Unhealthy',
      reason: 'NoEndpoints',
      message: `It has no endpoints on ${namesOf(providers) || 'any provider'}.`,
      advice: labels
        ? `Run pods with the labels \`${labels}\` on a provider. Their workload needs a policy of its own.`
        : 'Check that the providers have a Service whose selector matches some pods, or slices of its own.',
    };
  } else if (ready === 0) {
    yield {
      state: 'Unhealthy',
      reason: 'NoReadyEndpoints',
      message: `None of its endpoints is ready. It has ${total}.`,
      advice: 'Explain the workload behind it, and check its readiness probe.',
    };
  }
}

/** kube-proxy matches a Service's port with a slice's by name and protocol. */
function* portFindings(service: KubeObject, serving: readonly Provider[]): Iterable<ServiceFinding> {
  const label = (port: unknown) => `"${stringAt(port, 'name') ?? ''}" (${stringAt(port, 'protocol') ?? 'TCP'})`;
  const portsOn = ({ slices }: Provider) =>
    slices.flatMap(({ endpoints, ports = [] }) => (endpoints?.length ? ports.map(label) : []));
  for (const port of listAt(service, 'spec', 'ports')) {
    const lacking = serving.filter((one) => !portsOn(one).includes(label(port)));
    if (lacking.length === 0) continue;
    const [others, target] = [[...new Set(lacking.flatMap(portsOn))], stringAt(port, 'targetPort')];
    yield {
      state: lacking.length === serving.length ? 'Blocked' : 'Unhealthy',
      reason: 'PortNotMatched',
      message: `Its port ${label(port)} matches nothing on ${namesOf(lacking)}, whose endpoints have ${listed(others) || 'no ports'}.`,
      advice: target
        ? `Its targetPort is a name. Give a port of the pods' containers the name \`${target}\`.`
        : 'Give the port the same name and protocol as the Service on the providers has.',
    };
  }
}

function* addressFindings(serving: readonly Provider[], consumers: readonly Cluster[]): Iterable<ServiceFinding> {
  const [state, reason] = ['Unhealthy', 'OverlappingPodRanges'] as const;
  const advice = 'Pod addresses must be routable between the clusters, so give each cluster a range of its own.';
  const providing = serving.map(({ cluster }) => cluster);
  const pairs = overlappingRanges(providing, consumers).map((pair) =>
    pair.map(({ cidr, cluster }) => `${cidr} on ${cluster}`).join(' with '),
  );
  const shared = sharedAddress(serving);
  if (pairs.length > 0) {
    const caveat = "If the network plugin does not go by nodes' podCIDRs, this is no fault.";
    yield { state, reason, message: `Pod ranges overlap: ${listed(pairs)}.`, advice: `${advice} ${caveat}` };
  } else if (shared) {
    yield {
      state,
      reason,
      message: `${shared.clusters.join(' and ')} both have the endpoint ${shared.address}.`,
      advice,
    };
  }
}

function* withdrawalFindings(providers: ServiceInputs['providers']): Iterable<ServiceFinding> {
  for (const { cluster, slices, cause, isWithdrawn } of providers) {
    if (!cause || countEndpoints(slices).total === 0) continue;
    const subject = `The endpoints on ${cluster.metadata.name}`;
    yield isWithdrawn
      ? { state: 'Healthy', reason: 'ProviderWithdrawn', message: `${subject} are withdrawn: ${cause}.` }
      : {
          state: 'Unhealthy',
          reason: 'LastEndpointsKept',
          message: `${subject} are kept although ${cause}, since no other provider has a ready one.`,
          advice: 'Run the workload on another provider.',
        };
  }
}

/** The most severe first. Flotilla carries no traffic, so it cannot tell whether the network routes it. */
export function diagnoseService({ service, providers, consumers }: ServiceInputs): ServiceFinding[] {
  const serving = providers.filter(({ slices, isWithdrawn }) => !isWithdrawn && countEndpoints(slices).total > 0);
  const findings = [
    ...endpointFindings(service, providers),
    ...portFindings(service, serving),
    ...addressFindings(serving, consumers),
    ...withdrawalFindings(providers),
  ];
  if (stringAt(service, 'spec', 'internalTrafficPolicy') === 'Local') {
    findings.push({
      state: 'Blocked',
      reason: 'LocalTrafficOnly',
      message: "Its internalTrafficPolicy is Local, so a node uses only its own pods, and none of another cluster's.",
      advice: 'Set `internalTrafficPolicy: Cluster` on the Service.',
    });
  }
  return findings.sort((a, b) => compareStates(a.state, b.state));
}
