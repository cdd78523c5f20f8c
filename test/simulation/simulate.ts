import { autoscalerStory } from './autoscaler-story.ts';
import { faultsIn, watchDeletions } from './checks.ts';
import { EDITS, OPENING } from './events.ts';
import { faultsOf } from './faults.ts';
import { jobStory } from './job-story.ts';
import { quotaStory } from './quota-story.ts';
import { awaitHealing, checkRecovery } from './recovery.ts';
import { releaseStory } from './release-story.ts';
import { checkRestart, checkSweep, settles } from './rest.ts';
import { serviceStory } from './service-story.ts';
import { cacheFaults, WORKLOADS } from './search.ts';
import { checkDoubt, watchRollouts } from './truth.ts';
import { worldFrom } from './world.ts';

const EVENTS = 34;
/** Longer than any backoff, and than any message is late. */
const QUIET_MS = 45_000;

const placementStory = {
  name: 'placement',
  edits: EDITS,
  /** Often so short that the last event is still on its way through the services. */
  pauses: [10, 100, 1000, 6000],
  async open(world) {
    const lostWorks = watchDeletions(world, watchRollouts(world));
    for (const object of OPENING) await world.apply(object);
    return () => faultsIn(world, lostWorks);
  },
  close: (world) => world.chance.oneIn(3) && checkDoubt(world),
};

export function storyFor(seed) {
  if (seed % 11 === 10) return autoscalerStory;
  if (seed % 13 === 12) return serviceStory;
  if (seed % 7 === 6) return quotaStory;
  if (seed % 8 === 3) return jobStory;
  return seed % 5 < 3 ? placementStory : releaseStory;
}

async function checkRest(world, isSearched) {
  if (!(await settles(world, QUIET_MS))) return world.fail('it does not settle');
  // Before the restart, which would fill the caches anew.
  if (isSearched) (await cacheFaults(world)).forEach(world.fail);
  await checkSweep(world);
  await checkRestart(world, QUIET_MS);
}

/** One run: edits among faults, and then a calm in which all must come right. `meddle` is for testing the checks. */
export async function simulate(seed, meddle) {
  const world = await worldFrom(seed);
  const { time, chance, network, database, log, fail } = world;
  const story = storyFor(seed);
  const faultsAtEnd = await story.open(world);
  const isSearched = seed % 4 === 1;
  if (isSearched) await world.apply(WORKLOADS);
  database.secure();
  await time.pass(chance.between(0, 3000));

  const faults = faultsOf(world);
  network.isRough = true;
  for (let count = 0; count < EVENTS; count++) {
    log(await chance.pick(chance.oneIn(3) ? faults : story.edits)(world));
    await time.pass(chance.between(0, chance.pick(story.pauses)));
  }
  network.isRough = false;
  await awaitHealing(world);
  log('the faults have healed');
  await checkRecovery(world);
  // A wait that began by a clock that was ahead ends that much later.
  await time.pass(Math.max((world.latestShown ?? 0) - time.now(), 0));

  await story.close?.(world, () => settles(world, QUIET_MS));
  await checkRest(world, isSearched);
  await meddle?.(world);
  faultsAtEnd().forEach(fail);
  return world;
}

export const reportOf = (seed, { violations }) =>
  violations.map((violation) => `seed ${seed}: ${violation} (replay it with: npm run simulate -- --seed ${seed})`);
