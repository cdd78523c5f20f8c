// What the explanations of a MultiClusterService, an export and an import have in common.
import type { ServiceFinding } from '@flotilla/assess';
import { countEndpoints, type EndpointSlice, type Provider, type ProviderState } from '@flotilla/kinds/endpoint-slice';
import { type KubeObject, referenceTo } from '@flotilla/kube';
import type { ServiceExplanation } from './explanation.ts';
import { blocked, bySeverity, healthy } from './findings.ts';
import { typed } from './text/phrases.ts';

export function concluded(
  subject: KubeObject,
  found: readonly ServiceFinding[],
  clusters: ServiceExplanation['clusters'] = [],
): ServiceExplanation {
  return { service: referenceTo(subject), ...bySeverity(found), clusters };
}

/** The findings, after `well` if none of them is a fault. */
export const orWell = (findings: readonly ServiceFinding[], well: ServiceFinding): readonly ServiceFinding[] =>
  findings.every(({ state }) => state === 'Healthy') ? [well, ...findings] : findings;

export const reachable = (message: string): ServiceFinding =>
  healthy(
    'Healthy',
    message,
    'If a call still fails, check that pod addresses are routable between the clusters, and their NetworkPolicies.',
  );

export const networkDown = (message: string): ServiceFinding =>
  blocked('ServiceDown', message, `Start it: ${typed('flotilla serve network')}.`);

/** `provider` is set if the cluster is one, and `received` if it is a consumer. */
export function describeCluster(
  name: string,
  provider: (Provider & ProviderState) | undefined,
  received: readonly EndpointSlice[] | undefined,
  remarks: readonly (string | false | undefined)[],
): ServiceExplanation['clusters'][number] {
  const own = provider && countEndpoints(provider.slices);
  const withdrawal = provider?.isWithdrawn && `withdrawn: ${provider.cause ?? ''}`;
  return {
    name,
    provides: provider !== undefined,
    consumes: received !== undefined,
    endpoints: own?.total,
    readyEndpoints: own?.ready,
    receivedEndpoints: received && countEndpoints(received).ready,
    verdict: [withdrawal, ...remarks].filter(Boolean).join('; ') || 'it is up to date',
  };
}
