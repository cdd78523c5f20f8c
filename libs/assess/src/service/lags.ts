// The clusters that do not have what a MultiClusterService gives them, by their own reports.
import { groupBy } from '@flotilla/base';
import { jsonEqual } from '@flotilla/base/json';
import type { Binding } from '@flotilla/kinds/binding';
import type { Provider, ProviderState } from '@flotilla/kinds/endpoint-slice';
import { dispatchedFrom } from '@flotilla/kinds/multi-cluster-service';
import { clusterOf, isApplied, isRenderedFor, type Work } from '@flotilla/kinds/work';
import { conditionOf, isTerminating } from '@flotilla/kube';
import type { Participants } from './participants.ts';

export interface Lag {
  readonly cluster: string;
  /** Nothing while it is merely on its way. */
  readonly failure?: string;
}

const MAX_REFUSAL_LENGTH = 200;

function refusalIn(works: readonly Work[]): string | undefined {
  const refusal = works.map((work) => conditionOf(work, 'Applied')).find((one) => one?.status === 'False');
  return refusal?.message.slice(0, MAX_REFUSAL_LENGTH);
}

function byCluster(works: readonly Work[]): (cluster: string) => Work[] {
  const grouped = groupBy(works, clusterOf);
  return (cluster) => grouped.get(cluster) ?? [];
}

const isInPlace = (work: Work) => isApplied(work) && !isTerminating(work);

/** `works` are those of the Service's binding. A cluster that is skipped, and has the Service already, does not lag. */
export function serviceLags(participants: Participants, binding: Binding, works: readonly Work[]): Lag[] {
  const { providers, consumers, skipped } = participants;
  const present = [...providers, ...consumers].flatMap((one) => (isTerminating(one) ? [] : one.metadata.name));
  const [worksOn, unrendered] = [byCluster(works), conditionOf(binding, 'Rendered')];
  return [...new Set([...present, ...skipped.map(({ cluster }) => cluster)])].sort().flatMap((cluster) => {
    if (worksOn(cluster).some((work) => isInPlace(work) && isRenderedFor(work, binding))) return [];
    const refusal = refusalIn(worksOn(cluster)) ?? (unrendered?.status === 'False' ? unrendered.message : undefined);
    const skip = skipped.find((one) => one.cluster === cluster);
    return { cluster, failure: skip?.message ?? (refusal && `${cluster}: ${refusal}`) };
  });
}

/** `works` are those that carry slices to the consumers. Clusters that are skipped are left out. */
export function sliceLags(
  { consumers, skipped }: Participants,
  providers: readonly (Provider & ProviderState)[],
  works: readonly Work[],
): Lag[] {
  const worksOn = byCluster(works);
  const sources = providers.flatMap(({ cluster, slices, isWithdrawn }) =>
    isWithdrawn ? [] : slices.map(() => cluster.metadata.name),
  );
  return consumers.flatMap(({ metadata: { name: cluster } }) => {
    if (skipped.some((one) => one.cluster === cluster)) return [];
    const [own, due] = [worksOn(cluster), sources.filter((source) => source !== cluster)];
    if (own.every(isInPlace) && jsonEqual(own.map(dispatchedFrom).sort(), due.sort())) return [];
    const refusal = refusalIn(own);
    return { cluster, failure: refusal && `${cluster}: ${refusal}` };
  });
}
