// The check that work resumes in time once the faults have healed.
import * as make from '../support/objects.ts';

/** Until a new template has a binding that is scheduled, and until every member has its copy. */
const RECOVERY_LIMITS_MS = { writes: 30_000, deliveries: 75_000 };
const STEP_MS = 500;

/** Of a kind that no story has, and wanted on every member whatever its taints. */
const canary = make.clusterRole('canary');
const everywhere = make.clusterPolicy('canary', canary, { clusterTolerations: [{ operator: 'Exists' }] });

export const awaitHealing = ({ time, network, healsAt }) =>
  time.pass(Math.max(healsAt, network.lateUntil, time.now()) - time.now());

/** Applies a new template, and notes in `world.recoveryMs` how long each step took. */
export async function checkRecovery(world) {
  const { time, list, members } = world;
  const hasResumed = {
    writes: () => list('ClusterResourceBinding').some(({ status }) => status?.schedulerObservedGeneration),
    deliveries: () => members.every((member) => member.list('clusterroles').length > 0),
  };
  const healedAt = time.now();
  for (const object of [everywhere, canary]) await world.apply(object);
  for (const [what, limitMs] of Object.entries(RECOVERY_LIMITS_MS)) {
    while (!hasResumed[what]()) {
      if (time.now() >= healedAt + limitMs) return world.fail(`${what} have not resumed after ${limitMs / 1000} s`);
      await time.pass(STEP_MS);
    }
    world.recoveryMs[what] = time.now() - healedAt;
    world.log(`${what} have resumed`);
  }
}
