import type { RolloutStatus } from '@flotilla/kinds/binding';
import { poll } from '../../client/api.ts';
import { type FoundRollout, refreshed } from './find.ts';

/** For the binding service to act on a step. */
const STEERING_TIMEOUT_MS = 10_000;

/** Whether the rollout comes to be so in time. */
export const follows = async (found: FoundRollout, test: (rollout: RolloutStatus) => boolean): Promise<boolean> =>
  (await poll(STEERING_TIMEOUT_MS, async () => test((await refreshed(found)).rollout))) ?? false;
