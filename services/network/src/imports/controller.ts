import { compareText, unlessEmpty } from '@flotilla/base/json';
import { notOwnWrite, versionsIn, watch } from '@flotilla/controller';
import { Cluster } from '@flotilla/kinds/cluster';
import type { EndpointSlice } from '@flotilla/kinds/endpoint-slice';
import {
  derivedNameOf,
  deriveService,
  exporterOf,
  importedServiceOf,
  importKeyFor,
  ServiceImport,
} from '@flotilla/kinds/service-import';
import { isTerminating, keyOf } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { indexImportedSlices, type Ports, type StoreController } from '@flotilla/runtime';
import { statusWriter } from '../template-status.ts';
import { importConditions, planService, warningsFor } from './plan.ts';

/** Keeps each import's derived Service and status. The garbage collector deletes the Service with the import. */
export function importsController({ cache, clock }: Ports<'cache' | 'clock'>): StoreController {
  const [imports, services] = [cache.view(ServiceImport), cache.view(builtIn.Service)];
  const [imported, withStatus] = [indexImportedSlices(cache), statusWriter(cache, clock)];
  const clusters = cache.view(Cluster);

  /** A cluster's slices go when it does, so clusters need no watch. */
  function exportersOf(key: string) {
    const slices = imported.get(key) as EndpointSlice[];
    return [...new Set(slices.map(exporterOf))]
      .sort(compareText)
      .flatMap((name) => clusters.get(name) ?? [])
      .map((cluster) => ({ cluster, slices: slices.filter((one) => exporterOf(one) === cluster.metadata.name) }));
  }

  return {
    name: 'service-imports',
    for: watch(imports).when(notOwnWrite),
    watches: [
      watch(services)
        .when(({ isStatusOnly }) => !isStatusOnly)
        .to(({ object }) => importKeyFor(object.metadata)),
      watch(cache.view(builtIn.EndpointSlice)).to((change) => versionsIn(change).map(importedServiceOf)),
    ],
    async reconcile(key, { commit }) {
      const serviceImport = imports.get(key);
      if (!serviceImport || isTerminating(serviceImport)) return;
      const stored = services.get(keyOf(derivedNameOf(serviceImport.metadata)));
      const derivation = deriveService(serviceImport, stored);
      const exporters = exportersOf(key);
      const conditions = importConditions(derivation, exporters);
      const names = exporters.map(({ cluster }) => ({ cluster: cluster.metadata.name }));
      await commit([
        // After an edit that no member would take, the last good Service goes on serving.
        ...(derivation.service ? planService(serviceImport, derivation.service, stored) : []),
        ...withStatus(serviceImport, { clusters: unlessEmpty(names) }, conditions),
        ...warningsFor(serviceImport, conditions),
      ]);
    },
  };
}
