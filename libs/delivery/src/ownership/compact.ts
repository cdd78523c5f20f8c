import { Compactor, type KubeObject, withMetadata } from '@flotilla/kube';

/** For a cache of copies. The record of a copy's owners is as large as the copy, and nothing reads that of its status. */
export function compactingCopies(): (copy: KubeObject, earlier?: KubeObject) => KubeObject {
  const compactor = new Compactor();
  return (copy, earlier) => {
    const managedFields = copy.metadata.managedFields?.filter(({ subresource }) => subresource !== 'status');
    return compactor.frozen(withMetadata(copy, { managedFields }), earlier);
  };
}
