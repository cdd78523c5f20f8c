import { autoscalerStory } from './autoscaler-story.ts';
import { faultsIn, watchDeletions } from './checks.ts';
import { AGENT_FAULTS, EDITS, FAULTS, OPENING } from './events.ts';
import { quotaStory } from './quota-story.ts';
import { releaseStory } from './release-story.ts';
import { checkSweep, settles, staysQuiet } from './rest.ts';
import { serviceStory } from './service-story.ts';
import { cacheFaults, WORKLOADS } from './search.ts';
import { worldFrom } from './world.ts';

const EVENTS = 30;
/** Longer than any backoff, and than any message is late. */
const QUIET_MS = 45_000;

const placementStory = {
  edits: EDITS,
  /** Often so short that the last event is still on its way through the services. */
  pauses: [10, 100, 1000, 6000],
  async open(world) {
    const lostWorks = watchDeletions(world);
    for (const object of OPENING) await world.apply(object);
    return () => faultsIn(world, lostWorks);
  },
};

function storyFor(seed) {
  if (seed % 11 === 10) return autoscalerStory;
  if (seed % 13 === 12) return serviceStory;
  if (seed % 7 === 6) return quotaStory;
  return seed % 5 < 3 ? placementStory : releaseStory;
}

/** A restart also forgets all that was in memory, and so finds whatever depended on that. */
function restartsQuietly(world) {
  for (const process of [...world.processes, ...world.agents]) process.kill(0);
  return staysQuiet(world, QUIET_MS);
}

async function checkRest(world, isSearched) {
  if (!(await settles(world, QUIET_MS))) return world.fail('it does not settle');
  // Before the restart, which would fill the caches anew.
  if (isSearched) (await cacheFaults(world)).forEach(world.fail);
  await checkSweep(world);
  if (!(await restartsQuietly(world))) world.fail('a restart found something to write');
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

  const faults = world.agents.length > 0 ? [...FAULTS, ...AGENT_FAULTS] : FAULTS;
  network.isRough = true;
  for (let count = 0; count < EVENTS; count++) {
    log(await chance.pick(chance.oneIn(4) ? faults : story.edits)(world));
    await time.pass(chance.between(0, chance.pick(story.pauses)));
  }
  network.isRough = false;
  for (const member of world.members) member.isCutOff = false;
  log('the faults end');

  await story.close?.(world, () => settles(world, QUIET_MS));
  await checkRest(world, isSearched);
  await meddle?.(world);
  faultsAtEnd().forEach(fail);
  return world;
}

export const reportOf = (seed, { violations }) =>
  violations.map((violation) => `seed ${seed}: ${violation} (replay it with: npm run simulate -- --seed ${seed})`);
