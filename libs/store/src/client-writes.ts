// What a write on behalf of a client needs, over REST or gRPC, and a controller's does not.
import { FlotillaError } from '@flotilla/base';
import { isTerminating, type KubeObject } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { notFound } from '@flotilla/kube/kind';
import type { Objects } from './objects.ts';
import { type Operation, unchanged } from './operations.ts';

/**
 * The condition under which an object may be created in a namespace: that it exists, and is not being emptied.
 * `cached` saves a read. If it is out of date, the commit conflicts.
 */
export async function openNamespace(
  objects: Objects,
  name: string | undefined,
  cached?: KubeObject,
): Promise<Operation[]> {
  if (!name) return [];
  const namespace = cached && !isTerminating(cached) ? cached : await objects.get(builtIn.Namespace, { name });
  if (!namespace) throw notFound(builtIn.Namespace, name);
  if (isTerminating(namespace)) {
    const fields = [{ field: 'metadata.namespace', message: 'is being deleted', reason: 'NamespaceTerminating' }];
    throw new FlotillaError('Forbidden', `nothing can be created in namespace "${name}", which is being deleted`, {
      fields,
    });
  }
  return [unchanged(builtIn.Namespace, namespace)];
}
