// What each cluster of a MultiClusterService gives and has.
import { type Participants, sliceLags } from '@flotilla/assess';
import { collectedSliceIn, providerStates, slicesRecordedOn, withdrawalCauses } from '@flotilla/kinds/endpoint-slice';
import type { MultiClusterService } from '@flotilla/kinds/multi-cluster-service';
import { clusterOf, isApplied } from '@flotilla/kinds/work';
import { isTerminating, keyOf } from '@flotilla/kube';
import type { QueryContext } from '../admin/context.ts';
import { describeCluster } from './reachability.ts';

export function describeSlices(mcs: MultiClusterService, participants: Participants, context: QueryContext) {
  const key = keyOf(mcs.metadata);
  const [records, works] = [context.collectedSlices.get(key), context.dispatchedSlices.get(key)];
  const collected = participants.providers.map((cluster) => ({
    cluster,
    slices: slicesRecordedOn(cluster, records),
    fault: mcs.status?.providers?.find(({ name }) => name === cluster.metadata.name)?.fault,
  }));
  const providers = providerStates(collected, withdrawalCauses(context.clusters.values()));
  const lags = sliceLags(participants, providers, works);
  const [consuming, skipped] = [participants.consumers.map(({ metadata }) => metadata.name), participants.skipped];
  const names = [
    ...providers.map(({ cluster }) => cluster.metadata.name),
    ...consuming,
    ...skipped.map((one) => one.cluster),
  ];

  const clusters = [...new Set(names)].sort().map((name) => {
    const provider = providers.find(({ cluster }) => cluster.metadata.name === name);
    const lag = lags.find(({ cluster }) => cluster === name);
    const received = works.filter((work) => clusterOf(work) === name && isApplied(work) && !isTerminating(work));
    return describeCluster(name, provider, consuming.includes(name) ? received.map(collectedSliceIn) : undefined, [
      skipped.find(({ cluster }) => cluster === name)?.message,
      provider?.fault,
      lag && (lag.failure ?? 'slices are on their way'),
    ]);
  });
  return { providers, lags, clusters };
}
