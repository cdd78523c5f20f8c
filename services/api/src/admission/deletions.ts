import { FlotillaError } from '@flotilla/base';
import { SERVED_KINDS } from '@flotilla/kinds';
import { Cluster } from '@flotilla/kinds/cluster';
import { groupKindOf, identify, keyOf, type KubeObject } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { checkNotProtected, collectionOf, isProtected } from '@flotilla/kube/kind';
import { type Cache, DynamicView } from '@flotilla/runtime';

/** The check that a client's DELETE must pass. */
export function guardDeletions(cache: Cache): (object: KubeObject) => void {
  const allObjects = new DynamicView(cache, SERVED_KINDS);
  const containerId = (kind: { apiVersion: string; kind: string }, name: string | undefined) =>
    name && `${groupKindOf(kind)}/${name}`;
  const protectedByContainer = allObjects.all.indexBySpec((object) => {
    const kind = isProtected(object) ? allObjects.kindOf(object) : undefined;
    return kind
      ? [
          containerId(builtIn.Namespace, object.metadata.namespace),
          containerId(builtIn.CustomResourceDefinition, collectionOf(kind)),
        ]
      : [];
  });

  return (object) => {
    checkNotProtected(object);
    const { kind, metadata } = object;
    const inside = protectedByContainer.get(identify(object)).find((one) => allObjects.has(identify(one)));
    if (inside) {
      const message = `it would take ${inside.kind} ${keyOf(inside.metadata)} with it, which is protected from deletion`;
      throw new FlotillaError('Forbidden', message);
    }
    const cluster = metadata.ownerReferences?.find((owner) => groupKindOf(owner) === groupKindOf(Cluster));
    if (kind === 'Namespace' && cluster) {
      const message = `this namespace holds everything that is delivered to cluster "${cluster.name}", and goes with that Cluster`;
      throw new FlotillaError('Forbidden', message);
    }
  };
}
