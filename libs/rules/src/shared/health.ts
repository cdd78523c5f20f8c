import type { Rules } from '../rule-set.ts';
import { isObserved } from './generations.ts';
import { countAt } from './paths.ts';

export const healthyWhen = (test: (status: unknown) => boolean): Rules => ({
  InterpretHealth: ({ status }) => test(status),
});

/** Healthy once the controller has seen the copy and each count has reached the one before it. */
export const healthyWhenReached = (...paths: string[]): Rules => ({
  InterpretHealth(copy) {
    const counts = paths.map((path) => countAt(copy, path));
    return isObserved(copy) && counts.every((count, index) => count >= (counts[index - 1] ?? 0));
  },
});

export const healthyWhenRolledOut = healthyWhenReached(
  'spec.replicas',
  'status.updatedReplicas',
  'status.availableReplicas',
);

export const healthyOnEveryNode = healthyWhenReached(
  'status.desiredNumberScheduled',
  'status.updatedNumberScheduled',
  'status.numberAvailable',
);
