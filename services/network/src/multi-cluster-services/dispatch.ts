// The Works that a MultiClusterService is to have.
import { own } from '@flotilla/base/json';
import type { Cluster } from '@flotilla/kinds/cluster';
import {
  copyName,
  copyOfSlice,
  marksNaming,
  type Provider,
  type ProviderState,
  servesSlices,
} from '@flotilla/kinds/endpoint-slice';
import { MCS_ID, type MultiClusterService, PROVIDER } from '@flotilla/kinds/multi-cluster-service';
import { clusterOf, type Work } from '@flotilla/kinds/work';
import { isTerminating, keyOf } from '@flotilla/kube';
import type { WantedWork } from '../slices/works.ts';

interface Dispatch {
  readonly mcs: MultiClusterService;
  readonly providers: readonly (Provider & ProviderState)[];
  readonly consumers: readonly Cluster[];
  /** The names of all clusters. */
  readonly fleet: readonly string[];
  readonly stored: readonly Work[];
}

/**
 * Each provider's slices, for every consumer but itself. A consumer that is not Ready has its Works kept current, so
 * that it is sent nothing old when it returns.
 */
export function dispatchesOf({ mcs, providers, consumers, fleet, stored }: Dispatch): WantedWork[] {
  const labels = marksNaming('MultiClusterService', keyOf(mcs.metadata));
  // A gap in a member's discovery is no ground for a deletion.
  const supplied = new Set(stored.map(clusterOf));
  const targets = consumers.flatMap((one) =>
    servesSlices(one) || supplied.has(one.metadata.name) ? one.metadata.name : [],
  );
  return providers.flatMap(({ cluster: { metadata }, slices, isWithdrawn }) => {
    const annotations = { [PROVIDER]: metadata.name };
    return (isWithdrawn ? [] : slices).flatMap((slice) => {
      const name = copyName('MultiClusterService', metadata.name, slice.metadata.name, fleet);
      const manifest = copyOfSlice('MultiClusterService', slice, { name, service: mcs.metadata.name, annotations });
      const others = targets.filter((cluster) => cluster !== metadata.name);
      return others.map((cluster) => ({ cluster, manifest, labels, annotations, isRecord: false }));
    });
  });
}

/** A record on each provider that slices are collected from, where Karmada's users look for one. */
export function noticesOf(mcs: MultiClusterService, providers: readonly Cluster[]): WantedWork[] {
  const { apiVersion, kind, metadata, spec } = mcs;
  const manifest = { apiVersion, kind, metadata: { namespace: metadata.namespace, name: metadata.name }, spec };
  const labels = {
    ...marksNaming('MultiClusterService', keyOf(metadata)),
    [MCS_ID]: own(metadata.labels, MCS_ID) ?? '',
  };
  return providers
    .filter((one) => servesSlices(one) && !isTerminating(one))
    .map((one) => ({ cluster: one.metadata.name, manifest, labels, isRecord: true }));
}
