import type { KubeObject } from '@flotilla/kube';
import type { Rules } from '../rule-set.ts';
import { conditionIn } from './conditions.ts';
import { isObserved } from './generations.ts';
import { heldReplicasOf } from './held.ts';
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

const isPastDeadline = ({ status }: KubeObject) =>
  conditionIn(status, 'Progressing')?.reason === 'ProgressDeadlineExceeded';

/** Healthy once as many are updated as its strategy allows, and all are available. The paths are those of counts. */
export const healthyWhenUpdated = (desiredAt: string, updatedAt: string, ...availableAt: string[]): Rules => ({
  InterpretHealth(copy) {
    const [desired, updated] = [countAt(copy, desiredAt), countAt(copy, updatedAt)];
    const available = Math.max(...availableAt.map((path) => countAt(copy, path)));
    const isUpdated = updated + heldReplicasOf(copy, desired) >= desired;
    return isObserved(copy) && !isPastDeadline(copy) && isUpdated && available >= Math.max(desired, updated);
  },
});

export const healthyWhenRolledOut = healthyWhenUpdated(
  'spec.replicas',
  'status.updatedReplicas',
  'status.availableReplicas',
);

export const healthyOnEveryNode = healthyWhenUpdated(
  'status.desiredNumberScheduled',
  'status.updatedNumberScheduled',
  'status.numberAvailable',
);
