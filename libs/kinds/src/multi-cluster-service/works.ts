// The Works that carry a provider's slices to a consumer.
import { own } from '@flotilla/base/json';
import { serviceNamedFor } from '../endpoint-slice/index.ts';
import type { Work } from '../work/index.ts';

/** On such a Work and on its slice: the cluster that the endpoints are in. */
export const PROVIDER = 'endpointslice.karmada.io/provision-cluster';

export const dispatchedFrom = ({ metadata }: Work): string | undefined => own(metadata.annotations, PROVIDER);

export const dispatchedServiceOf = (work: Work): string | undefined =>
  dispatchedFrom(work) ? serviceNamedFor('MultiClusterService', work) : undefined;
