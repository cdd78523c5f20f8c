import { checkNotProtected, Cluster, FlotillaError, groupKindOf, type KubeObject } from '@flotilla/model';

export function checkDelete(object: KubeObject): void {
  checkNotProtected(object);
  const { kind, metadata } = object;
  const cluster = metadata.ownerReferences?.find((owner) => groupKindOf(owner) === groupKindOf(Cluster));
  if (kind === 'Namespace' && cluster) {
    const message = `this namespace holds everything that is delivered to cluster "${cluster.name}", and goes with that Cluster`;
    throw new FlotillaError('Forbidden', message);
  }
}
