// An exported service's slices, as templates on the control plane.
import { filterKeys } from '@flotilla/base/json';
import type { Cluster } from '@flotilla/kinds/cluster';
import {
  collectedSliceIn,
  copyName,
  copyOfSlice,
  type EndpointSlice,
  providerStates,
  withdrawalCauses,
} from '@flotilla/kinds/endpoint-slice';
import { derivedNameOf, importedServiceOf } from '@flotilla/kinds/service-import';
import { clusterOf, Mark, type Work } from '@flotilla/kinds/work';
import { isTerminating, keyOf, type KubeObject, parseKey, withMarks } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { type Operation, put, remove } from '@flotilla/store';

/** `records` are the Works in which the exporters' slices were collected. */
export function importedSlicesOf(
  service: string,
  records: readonly Work[],
  fleet: readonly Cluster[],
): EndpointSlice[] {
  const names = fleet.map(({ metadata }) => metadata.name);
  const exporters = fleet.flatMap((cluster) => {
    const works = records.filter((work) => clusterOf(work) === cluster.metadata.name);
    return works.length > 0 ? { cluster, works, slices: works.map(collectedSliceIn) } : [];
  });
  function imported(work: Work): EndpointSlice {
    const [slice, { name, namespace = '', labels }] = [collectedSliceIn(work), work.metadata];
    return copyOfSlice('ServiceExport', slice, {
      name: copyName('ServiceExport', clusterOf(work), slice.metadata.name, names),
      service: derivedNameOf(parseKey(service)).name,
      labels: filterKeys(labels, (key) => key === Mark.workId),
      annotations: { [Mark.workName]: name, [Mark.workNamespace]: namespace },
    });
  }
  return providerStates(exporters, withdrawalCauses(fleet)).flatMap(({ works, isWithdrawn }) =>
    isWithdrawn ? [] : works.map(imported),
  );
}

export interface SlicePlan {
  readonly writes: readonly Operation[];
  /** The wanted slices whose names belong to slices of a user's. */
  readonly blocked: readonly EndpointSlice[];
}

/** `stored` are the service's imported slices, and `find` gives any slice by its key. */
export function planSlices(
  wanted: readonly EndpointSlice[],
  stored: readonly KubeObject[],
  find: (key: string) => KubeObject | undefined,
): SlicePlan {
  const [writes, blocked]: [Operation[], EndpointSlice[]] = [[], []];
  for (const slice of wanted) {
    const old = find(keyOf(slice.metadata));
    // A policy that claims the slice leaves marks on it.
    const metadata = old ? withMarks(old, slice.metadata).metadata : slice.metadata;
    if (old && !importedServiceOf(old)) blocked.push(slice);
    else if (!old || !isTerminating(old)) writes.push(put(builtIn.EndpointSlice, old, { ...slice, metadata }));
  }
  const names = new Set(wanted.map(({ metadata }) => metadata.name));
  const unwanted = stored.filter((one) => !names.has(one.metadata.name) && !isTerminating(one));
  return { writes: [...writes, ...unwanted.map((one) => remove(builtIn.EndpointSlice, one))], blocked };
}
