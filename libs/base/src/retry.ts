import { hasCode } from './errors.ts';

const MAX_ATTEMPTS = 100;

/** Another writer has changed the object, or has created it first. */
export const isLostRace = (error: unknown): boolean => hasCode(error, 'Conflict', 'AlreadyExists');

/** Repeats a read-and-write for as long as `isRace` blames its failure on another writer. */
export async function retryingRaces<T>(
  attempt: (isFirst: boolean) => Promise<T>,
  isRace = (error: unknown): boolean => hasCode(error, 'Conflict') && !error.details.final,
): Promise<T> {
  for (let attempts = 1; ; attempts++) {
    try {
      return await attempt(attempts === 1);
    } catch (error) {
      if (attempts === MAX_ATTEMPTS || !isRace(error)) throw error;
    }
  }
}
