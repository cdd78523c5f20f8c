// What each cluster of a MultiClusterService gives and has.
import { type Participants, sliceLags } from '@flotilla/assess';
import { collectedSliceIn, countEndpoints, providerStates, withdrawalCauses } from '@flotilla/kinds/endpoint-slice';
import type { MultiClusterService } from '@flotilla/kinds/multi-cluster-service';
import { clusterOf, isApplied } from '@flotilla/kinds/work';
import { isTerminating, keyOf } from '@flotilla/kube';
import type { QueryContext } from '../admin/context.ts';

export function describeSlices(mcs: MultiClusterService, participants: Participants, context: QueryContext) {
  const key = keyOf(mcs.metadata);
  const [records, works] = [context.collectedSlices.get(key), context.dispatchedSlices.get(key)];
  const collected = participants.providers.map((cluster) => ({
    cluster,
    slices: records.filter((work) => clusterOf(work) === cluster.metadata.name).map(collectedSliceIn),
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
    const [own, consumes] = [provider && countEndpoints(provider.slices), consuming.includes(name)];
    const remarks = [
      skipped.find(({ cluster }) => cluster === name)?.message,
      provider?.isWithdrawn && `withdrawn: ${provider.cause ?? ''}`,
      provider?.fault,
      lag && (lag.failure ?? 'slices are on their way'),
    ];
    return {
      name,
      provides: provider !== undefined,
      consumes,
      endpoints: own?.total,
      readyEndpoints: own?.ready,
      receivedEndpoints: consumes ? countEndpoints(received.map(collectedSliceIn)).ready : undefined,
      verdict: remarks.filter(Boolean).join('; ') || 'it is up to date',
    };
  });
  return { providers, lags, clusters };
}
