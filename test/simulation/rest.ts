// What it means for a world to be at rest, and the check that no controller has been left asleep.
import { keyOf } from '@flotilla/kube';

const MAX_ROUNDS = 10;
const STEPS = 10;
/** Enough for a reconcile to ask the interpreter and a member, and to commit. */
const SWEEP_MS = 500;

/** A function that gives what has been written since this call, to the store or to a member. */
function noteWrites({ database, members }) {
  const [stored, sent] = [database.journal.length, members.map(({ log }) => log.length)];
  return () => [
    ...database.journal.slice(stored),
    ...members.flatMap(({ name, log }, index) =>
      log.slice(sent[index]).map(({ plural, object }) => `write ${plural} ${keyOf(object.metadata)} on ${name}`),
    ),
  ];
}

export async function staysQuiet(world, milliseconds) {
  const writes = noteWrites(world);
  await world.time.pass(milliseconds);
  return writes().length === 0;
}

/** Whether a time comes after which nothing is written for this long. */
export async function settles(world, milliseconds) {
  const [stepMs, giveUpAt] = [milliseconds / STEPS, world.time.now() + MAX_ROUNDS * milliseconds];
  for (let quietSteps = 0; quietSteps < STEPS;) {
    if (world.time.now() >= giveUpAt) return false;
    quietSteps = (await staysQuiet(world, stepMs)) ? quietSteps + 1 : 0;
  }
  return true;
}

/** A restart also forgets all that was in memory, and so finds whatever depended on that. */
export async function checkRestart(world, milliseconds) {
  const writes = noteWrites(world);
  for (const process of [...world.processes, ...world.agents]) process.kill(0);
  await world.time.pass(milliseconds);
  const [first] = writes();
  if (first) world.fail(`a restart found something to write: ${first}`);
}

/** Has every controller reconcile every key. At rest that changes nothing, unless a watch is missing. */
export async function checkSweep(world) {
  const writes = noteWrites(world);
  for (const process of world.processes) process.sweep();
  await world.time.pass(SWEEP_MS);
  // A fault that lasts is recorded again each time that it is met.
  const [first] = writes().filter((write) => !write.startsWith('put events '));
  if (first) world.fail(`a sweep at rest found something to do: ${first}`);
}
