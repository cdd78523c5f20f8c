import { digestOf } from '@flotilla/base';
import type { StringMap } from '@flotilla/kube';
import { isLegalName } from '@flotilla/kube/schema';
import type { CollectedFor } from './collected.ts';
import { type EndpointSlice, SERVICE_NAME, SLICE_MANAGED_BY } from './slice.ts';

/** What copies name as their manager. A slice that names one of these is never collected, so nothing loops. */
export const SLICE_MANAGERS: Readonly<Record<CollectedFor, string>> = {
  ServiceExport: 'endpointslice-controller.karmada.io',
  MultiClusterService: 'endpointslice-dispatch-controller.karmada.io',
};

const HASH_LENGTH = 16;
const MAX_STEM_LENGTH = 200;
const PREFIXES: Readonly<Record<CollectedFor, string>> = { ServiceExport: 'imported-', MultiClusterService: '' };

/**
 * `PROVIDER-SLICE`, unless that is too long or another cluster could have it too, as `eu` and `eu-west` could. Then a
 * hash and a dot go in front. No usual name starts so, and therefore no member can name a slice to take another's place.
 */
export function copyName(kind: CollectedFor, provider: string, slice: string, clusters: readonly string[]): string {
  const usual = `${PREFIXES[kind]}${provider}-${slice}`;
  if (isLegalName(usual) && !clusters.some((other) => provider.startsWith(`${other}-`))) return usual;
  return `${digestOf([provider, slice]).slice(0, HASH_LENGTH)}.${usual.slice(0, MAX_STEM_LENGTH).replace(/[-.]+$/, '')}`;
}

interface CopyOptions {
  readonly name: string;
  /** The name of the Service that the copy is to back. */
  readonly service: string;
  readonly labels?: StringMap;
  readonly annotations?: StringMap;
}

/** A slice for use in other clusters. It has none of the original's labels and annotations. */
export const copyOfSlice = (
  kind: CollectedFor,
  { apiVersion, kind: sliceKind, metadata, addressType, ports, endpoints }: EndpointSlice,
  { name, service, labels, annotations }: CopyOptions,
): EndpointSlice => ({
  apiVersion,
  kind: sliceKind,
  metadata: {
    namespace: metadata.namespace,
    name,
    labels: { ...labels, [SERVICE_NAME]: service, [SLICE_MANAGED_BY]: SLICE_MANAGERS[kind] },
    annotations,
  },
  addressType,
  ports,
  // The schema requires the field, also of an empty slice.
  endpoints: (endpoints ?? []).map(({ addresses, conditions, hostname, zone }) => ({
    addresses,
    conditions,
    hostname,
    zone,
  })),
});
