import { listAt } from '@flotilla/base/json';
import { MultiClusterService } from '@flotilla/kinds/multi-cluster-service';
import { groupKindOf, type KubeObject, type ObjectReference, referenceTo } from '@flotilla/kube';

/** What is delivered for an object in a file: itself, or for a MultiClusterService its Service. */
export function deliveredFor(object: KubeObject): ObjectReference {
  const isSharing =
    groupKindOf(object) === groupKindOf(MultiClusterService) &&
    listAt(object, 'spec', 'types').includes('CrossCluster');
  return { ...referenceTo(object), ...(isSharing && { apiVersion: 'v1', kind: 'Service' }) };
}
