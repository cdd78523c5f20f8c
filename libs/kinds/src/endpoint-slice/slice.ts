import type { KubeObject } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import type { Cluster } from '../cluster/index.ts';

export const SERVICE_NAME = 'kubernetes.io/service-name';
export const SLICE_MANAGED_BY = 'endpointslice.kubernetes.io/managed-by';

/** Without `nodeName`, `targetRef` and `hints`, which name things that only its own cluster has. */
export interface Endpoint {
  readonly addresses: readonly string[];
  readonly conditions?: { readonly ready?: boolean; readonly serving?: boolean; readonly terminating?: boolean };
  readonly hostname?: string;
  readonly zone?: string;
}

export interface SlicePort {
  readonly name: string;
  readonly protocol: string;
  readonly port?: number;
  readonly appProtocol?: string;
}

export interface EndpointSlice extends KubeObject {
  readonly addressType: string;
  readonly endpoints?: readonly Endpoint[];
  readonly ports?: readonly SlicePort[];
}

/** As for kube-proxy, an endpoint that does not say is ready. A dual-stack pod counts twice. */
export function countEndpoints(slices: readonly EndpointSlice[]): { total: number; ready: number } {
  const all = slices.flatMap(({ endpoints = [] }) => endpoints);
  return { total: all.length, ready: all.filter(({ conditions }) => conditions?.ready !== false).length };
}

export const servesSlices = ({ status }: Cluster): boolean =>
  status?.apiEnablements
    ?.find(({ groupVersion }) => groupVersion === builtIn.EndpointSlice.apiVersion)
    ?.resources?.some(({ kind }) => kind === builtIn.EndpointSlice.kind) ?? false;
