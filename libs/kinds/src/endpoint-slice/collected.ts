// A member's slice is recorded as a Work in that member's namespace, which is never delivered.
import { own } from '@flotilla/base/json';
import { keyIn, parseKey, type StringMap } from '@flotilla/kube';
import type { Cluster } from '../cluster/index.ts';
import { clusterOf, manifestsOf, type Work } from '../work/index.ts';
import type { EndpointSlice } from './slice.ts';

/** The label that says what a slice is collected for: one kind, or both joined by a dot. */
export const COLLECTED_FOR = 'endpointslice.karmada.io/managed-by';

const marksUnder = (prefix: string) => ({ namespace: `${prefix}/namespace`, name: `${prefix}/name` });
const MARKS = {
  ServiceExport: marksUnder('endpointslice.karmada.io'),
  MultiClusterService: marksUnder('multiclusterservice.karmada.io'),
};

export type CollectedFor = keyof typeof MARKS;

/** A service is known by its key, `namespace/name`. */
export function marksNaming(kind: CollectedFor, service: string): StringMap {
  const { namespace = '', name } = parseKey(service);
  return { [MARKS[kind].namespace]: namespace, [MARKS[kind].name]: name };
}

/** A Work in a user's namespace is nobody's, whatever it says. */
export const serviceNamedFor = (kind: CollectedFor, work: Work): string | undefined =>
  clusterOf(work) ? keyIn(work.metadata.labels, MARKS[kind]) : undefined;

export const isCollectedFor = (kind: CollectedFor, { metadata }: Work): boolean =>
  own(metadata.labels, COLLECTED_FOR)?.split('.').includes(kind) ?? false;

/** The service whose slice this Work records, if it records one. */
export const collectedServiceOf = (work: Work): string | undefined =>
  own(work.metadata.labels, COLLECTED_FOR) !== undefined && manifestsOf(work)[0]?.kind === 'EndpointSlice'
    ? (serviceNamedFor('MultiClusterService', work) ?? serviceNamedFor('ServiceExport', work))
    : undefined;

/** Only for a Work that records one. */
export const collectedSliceIn = (work: Work): EndpointSlice => manifestsOf(work)[0] as EndpointSlice;

/** The slices in those of these records that are the cluster's. */
export const slicesRecordedOn = ({ metadata }: Cluster, records: readonly Work[]): EndpointSlice[] =>
  records.filter((work) => clusterOf(work) === metadata.name).map(collectedSliceIn);
