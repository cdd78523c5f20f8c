// npm run simulate -- [--seeds COUNT] [--from FIRST], or --seed N to tell the story of one run, or --watches.
import { parseArgs } from 'node:util';
import { reportOf, simulate } from './simulate.ts';
import { playAllScenes, playWithout } from './watches.ts';

const options = {
  seed: { type: 'string' },
  seeds: { type: 'string', default: '300' },
  from: { type: 'string', default: '1' },
  watches: { type: 'boolean' },
};
const { values } = parseArgs({ options });

async function runSeeds() {
  const [first, count] = (values.seed ? [values.seed, 1] : [values.from, values.seeds]).map(Number);
  if (![first, count].every(Number.isSafeInteger)) throw new Error('--seed, --seeds and --from take whole numbers');

  let [failed, commits, milliseconds] = [0, 0, 0];
  for (let seed = first; seed < first + count; seed++) {
    const world = await simulate(seed);
    for (const line of values.seed ? world.story : reportOf(seed, world)) console.log(line);
    failed += Number(world.violations.length > 0);
    commits += world.database.writes;
    milliseconds += world.time.now() - world.time.start;
    if (process.stderr.isTTY) process.stderr.write(`${seed - first + 1} of ${count}\r`);
  }
  console.log(
    `${failed} of ${count} seeds failed, in ${commits} commits and ${(milliseconds / 3_600_000).toFixed(1)} simulated hours.`,
  );
  return failed;
}

async function takeOutEachWatch() {
  const { faults, scenesByWatch } = await playAllScenes();
  for (const fault of faults) console.log(`With every watch in place: ${fault}`);
  if (faults.length > 0) return faults.length;
  let unnoticed = 0;
  for (const [name, scenes] of scenesByWatch) {
    const found = await playWithout(name, scenes);
    console.log(`${name}\n    ${found ?? 'NOT NOTICED: add a scene that needs it to scenes.ts, or remove it'}`);
    unnoticed += Number(!found);
  }
  console.log(`${unnoticed} of ${scenesByWatch.size} watches could be taken out unnoticed.`);
  return unnoticed;
}

process.exitCode = Number((await (values.watches ? takeOutEachWatch() : runSeeds())) > 0);
