import { FlotillaError, groupKindOf, Cluster, type KubeObject, own } from '@flotilla/model';

const PROTECTED = 'resourcetemplate.karmada.io/deletion-protected';

export function checkDelete({ kind, metadata }: KubeObject): void {
  if (own(metadata.labels, PROTECTED) === 'Always') {
    throw new FlotillaError(
      'Forbidden',
      `This resource is protected, please make sure to remove the label: ${PROTECTED}`,
    );
  }
  const cluster = metadata.ownerReferences?.find((owner) => groupKindOf(owner) === groupKindOf(Cluster));
  if (kind === 'Namespace' && cluster) {
    const message = `this namespace holds everything that is delivered to cluster "${cluster.name}", and goes with that Cluster`;
    throw new FlotillaError('Forbidden', message);
  }
}
