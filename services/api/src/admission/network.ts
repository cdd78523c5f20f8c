import { participantsOf } from '@flotilla/assess';
import { Cluster } from '@flotilla/kinds/cluster';
import { isActive, MultiClusterService, warningsAbout } from '@flotilla/kinds/multi-cluster-service';
import { isExportOrImport, ServiceExport } from '@flotilla/kinds/service-export';
import { derivedNameOf, deriveService, faultOfName } from '@flotilla/kinds/service-import';
import { isTerminating, keyOf, type KubeObject } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import type { AcceptedWrite } from '@flotilla/kube-server';
import { type Ports, replicasOf } from '@flotilla/runtime';

const MAX_CLUSTERS_NAMED = 5;

/** Tells whoever writes a MultiClusterService, an export or an import that it will not work as it seems to. */
export function networkWarnings({ cache, objects }: Ports<'cache' | 'objects'>) {
  const [clusters, services] = [cache.view(Cluster), cache.view(builtIn.Service)];

  async function ifUnattended(): Promise<string[]> {
    const isRunning = replicasOf('network', await objects.store.leases()).length > 0;
    return isRunning ? [] : ['the network service is not running, so no endpoints are shared'];
  }

  async function aboutMultiClusterService(mcs: MultiClusterService): Promise<string[]> {
    const warnings = [...warningsAbout(mcs)];
    if (!isActive(mcs)) return warnings;
    const unknown = participantsOf(mcs, clusters).skipped.filter(({ reason }) => reason === 'ClusterNotFound');
    return [
      ...warnings,
      ...unknown.slice(0, MAX_CLUSTERS_NAMED).map(({ message }) => message),
      ...(await ifUnattended()),
    ];
  }

  /** Only its definition's schema may refuse it. */
  async function aboutExportOrImport(object: KubeObject): Promise<string[]> {
    const fault =
      object.kind === ServiceExport.kind
        ? faultOfName(object.metadata)
        : deriveService(object, services.get(keyOf(derivedNameOf(object.metadata)))).fault?.message;
    return [...(fault ? [fault] : []), ...(await ifUnattended())];
  }

  return async ({ kind, object }: AcceptedWrite): Promise<string[]> => {
    if (isTerminating(object) || (kind !== MultiClusterService && !isExportOrImport(object))) return [];
    const warnings = await (kind === MultiClusterService
      ? aboutMultiClusterService(object as MultiClusterService)
      : aboutExportOrImport(object));
    return warnings.map((warning) => `${object.kind} ${object.metadata.name}: ${warning}`);
  };
}
