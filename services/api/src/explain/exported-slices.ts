// What each cluster gives to an exported service, and has of it.
import { destinationsOf } from '@flotilla/kinds/binding';
import {
  collectedSliceIn,
  isCollectedFor,
  providerStates,
  slicesRecordedOn,
  withdrawalCauses,
} from '@flotilla/kinds/endpoint-slice';
import { exporterOf, ServiceImport } from '@flotilla/kinds/service-import';
import { clusterOf, isApplied } from '@flotilla/kinds/work';
import { isConditionTrue, isTerminating, keyOf, type ObjectName, referenceTo } from '@flotilla/kube';
import { typeOf } from '@flotilla/kube/kind';
import type { QueryContext } from '../admin/context.ts';
import { bindingOf } from './inputs.ts';
import { describeCluster } from './reachability.ts';
import { worksCarrying } from './templates.ts';

export function describeExportedSlices(service: ObjectName, context: QueryContext) {
  const key = keyOf(service);
  const clustersNamed = (names: readonly string[]) =>
    [...new Set(names)].sort().flatMap((name) => context.clusters.get(name) ?? []);
  const records = context.collectedSlices.get(key).filter((work) => isCollectedFor('ServiceExport', work));
  const sent = context.exportWorks.get(key).filter((work) => isConditionTrue(work, 'Applied') && !isTerminating(work));
  const collected = clustersNamed([...sent, ...records].map(clusterOf)).map((cluster) => ({
    cluster,
    slices: slicesRecordedOn(cluster, records),
  }));
  const providers = providerStates(collected, withdrawalCauses(context.clusters.values()));
  const binding = bindingOf({ ...typeOf(ServiceImport), ...service }, context);
  const consumers = clustersNamed(binding ? destinationsOf(binding) : []);
  const imported = context.importedSlices.get(key);
  const copies = imported.flatMap((slice) =>
    worksCarrying(slice, context).map((work) => ({ work, exporter: exporterOf(slice) })),
  );

  const names = [...providers.map(({ cluster }) => cluster), ...consumers].map(({ metadata }) => metadata.name);
  const clusters = [...new Set(names)].sort().map((name) => {
    const provider = providers.find(({ cluster }) => cluster.metadata.name === name);
    const consumes = consumers.some(({ metadata }) => metadata.name === name);
    const received = copies.filter(({ work }) => clusterOf(work) === name && isApplied(work) && !isTerminating(work));
    const ofOthers = received.filter(({ exporter }) => exporter !== name).map(({ work }) => collectedSliceIn(work));
    return describeCluster(name, provider, consumes ? ofOthers : undefined, [
      provider?.slices.length === 0 && 'no slices have come from it',
      consumes && received.length < imported.length && 'it lacks some of the slices',
    ]);
  });
  return { providers, consumers, clusters, imported: imported.map(referenceTo) };
}
