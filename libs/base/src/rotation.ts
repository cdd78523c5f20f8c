// A key or an authority that is replaced in three steps, so that all accept the new one before any uses it.

export interface Rotation<T> {
  /** What encrypts or signs. */
  readonly current: T;
  /** Accepted, and not yet used. */
  readonly next?: T;
  /** No longer used, and still accepted. */
  readonly previous: readonly T[];
}

export type RotationPhase = 'Idle' | 'Started' | 'Switched';

export function phaseOf({ next, previous }: Rotation<unknown>): RotationPhase {
  if (next !== undefined) return 'Started';
  return previous.length > 0 ? 'Switched' : 'Idle';
}

/** All that is accepted, the current one first. */
export const acceptedIn = <T>({ current, next, previous }: Rotation<T>): T[] => [
  current,
  ...(next === undefined ? [] : [next]),
  ...previous,
];

export const mapRotation = <T, U>({ current, next, previous }: Rotation<T>, map: (one: T) => U): Rotation<U> => ({
  current: map(current),
  next: next === undefined ? undefined : map(next),
  previous: previous.map(map),
});
