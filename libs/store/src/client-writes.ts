// What a write on behalf of a client needs, over REST or gRPC, and a controller's does not.
import { builtIn, FlotillaError, hasCode, isTerminating, notFound } from '@flotilla/model';
import type { Objects } from './objects.ts';
import { type Operation, unchanged } from './operations.ts';

const MAX_ATTEMPTS = 100;

/** The condition under which an object may be created in a namespace: that it exists, and is not being emptied. */
export async function openNamespace(objects: Objects, name: string | undefined): Promise<Operation[]> {
  if (!name) return [];
  const namespace = await objects.get(builtIn.Namespace, { name });
  if (!namespace) throw notFound(builtIn.Namespace, name);
  if (isTerminating(namespace)) {
    throw new FlotillaError('Forbidden', `nothing can be created in namespace "${name}", which is being deleted`);
  }
  return [unchanged(builtIn.Namespace, namespace)];
}

/** Repeats a read-and-write for as long as `isRace` blames its failure on another writer. */
export async function retryingRaces<T>(
  attempt: () => Promise<T>,
  isRace = (error: unknown): boolean => hasCode(error, 'Conflict') && !error.details.final,
): Promise<T> {
  for (let attempts = 1; ; attempts++) {
    try {
      return await attempt();
    } catch (error) {
      if (attempts === MAX_ATTEMPTS || !isRace(error)) throw error;
    }
  }
}
