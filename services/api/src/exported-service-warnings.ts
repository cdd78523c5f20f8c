import { ServiceExport } from '@flotilla/kinds/service-export';
import { derivedNameOf, deriveService, faultOfName, ServiceImport } from '@flotilla/kinds/service-import';
import { groupKindOf, isTerminating, keyOf } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import type { AcceptedWrite } from '@flotilla/kube-server';
import { type Ports, replicasOf } from '@flotilla/runtime';

/** Tells whoever writes an export or an import that it will not work. Only its definition's schema may refuse it. */
export function exportedServiceWarnings({ cache, objects }: Ports<'cache' | 'objects'>) {
  const services = cache.view(builtIn.Service);
  return async ({ object }: AcceptedWrite): Promise<string[]> => {
    const isImport = groupKindOf(object) === groupKindOf(ServiceImport);
    if ((!isImport && groupKindOf(object) !== groupKindOf(ServiceExport)) || isTerminating(object)) return [];
    const fault = isImport
      ? deriveService(object, services.get(keyOf(derivedNameOf(object.metadata)))).fault?.message
      : faultOfName(object.metadata);
    const isUnattended = replicasOf('network', await objects.store.leases()).length === 0;
    return [fault, isUnattended && 'the network service is not running, so no endpoints are shared'].flatMap((one) =>
      one ? `${object.kind} ${object.metadata.name}: ${one}` : [],
    );
  };
}
