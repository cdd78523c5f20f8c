import type { Effect, ReconcileContext } from '@flotilla/runtime';

const MAX_EFFECTS_PER_COMMIT = 250;

const isRemoval = (effect: Effect) => 'type' in effect && effect.type === 'remove';

/** A large plan takes several commits. Its deletions come last, so that a failure leaves no consumer with nothing. */
export async function commitInParts(commit: ReconcileContext['commit'], effects: readonly Effect[]): Promise<void> {
  const left = effects.toSorted((a, b) => Number(isRemoval(a)) - Number(isRemoval(b)));
  while (left.length > 0) await commit(left.splice(0, MAX_EFFECTS_PER_COMMIT));
}
