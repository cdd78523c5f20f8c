// Which slices of one service are recorded.
import { compareText, stringifyJson } from '@flotilla/base/json';
import type { Cluster } from '@flotilla/kinds/cluster';
import {
  COLLECTED_FOR,
  type CollectedFor,
  type EndpointSlice,
  marksNaming,
  type Provider,
  slicesRecordedOn,
} from '@flotilla/kinds/endpoint-slice';
import type { Work } from '@flotilla/kinds/work';
import type { Listing } from './slice-watch.ts';
import type { WantedWork } from './works.ts';

/** What one member can have stored for one service. That is about 20,000 endpoints. */
const MAX_SLICES = 200;
const MAX_BYTES = 2 << 20;

export interface Collected extends Provider {
  /** Why these may not be the slices that the member has. */
  readonly fault?: string;
  /** The member has yet to answer, and these are the recorded ones. */
  readonly isPending: boolean;
}

/** While a member's slices are not known, or one of them is refused, what is recorded stands. */
export function collect(cluster: Cluster, listing: Listing, records: readonly Work[]): Collected {
  const recorded = slicesRecordedOn(cluster, records);
  if (!listing.slices) return { cluster, slices: recorded, fault: listing.fault, isPending: !listing.fault };

  const slices: EndpointSlice[] = [];
  let [bytes, fault]: [number, string | undefined] = [0, undefined];
  for (const one of listing.slices.toSorted((a, b) => compareText(a.name, b.name))) {
    const slice = one.slice ?? recorded.find(({ metadata }) => metadata.name === one.name);
    bytes += one.slice || !slice ? one.bytes : stringifyJson(slice).length;
    if (slices.length === MAX_SLICES || bytes > MAX_BYTES) {
      fault = `only ${slices.length} of its slices are taken: the limit is ${MAX_SLICES}, and ${MAX_BYTES >> 20} MiB`;
      break;
    }
    fault ??= one.fault;
    if (slice) slices.push(slice);
  }
  return { cluster, slices, fault, isPending: false };
}

/** `kinds` are those that want the service from this provider. */
export function recordsOf(
  service: string,
  { cluster, slices }: Provider,
  kinds: readonly CollectedFor[],
): WantedWork[] {
  const labels = Object.fromEntries([
    [COLLECTED_FOR, kinds.toSorted().reverse().join('.')],
    ...kinds.flatMap((kind) => Object.entries(marksNaming(kind, service))),
  ]) as Record<string, string>;
  return slices.map((manifest) => ({ cluster: cluster.metadata.name, manifest, labels, isRecord: true }));
}
