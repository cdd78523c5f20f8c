// npm run simulate -- [--seeds COUNT] [--from FIRST] [--jobs THREADS], or --seed N to tell the story of one run, or --watches.
import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { isMainThread } from 'node:worker_threads';
import { runOnThread, serveSeeds } from './runner.ts';
import { reportOf, simulate } from './simulate.ts';
import { playAllScenes, playWithout } from './watches.ts';

const options = {
  seed: { type: 'string' },
  seeds: { type: 'string', default: '300' },
  from: { type: 'string', default: '1' },
  jobs: { type: 'string', default: String(availableParallelism()) },
  watches: { type: 'boolean' },
};
const { values } = parseArgs({ options });

function wholeNumber(flag, least) {
  const number = Number(values[flag]);
  if (Number.isSafeInteger(number) && number >= least) return number;
  throw new Error(`--${flag} takes a whole number, at least ${least}`);
}

async function tellStory() {
  const { story, violations } = await simulate(wholeNumber('seed', 0));
  console.log(story.join('\n'));
  return violations.length;
}

async function runSeeds() {
  const [first, count, jobs] = [wholeNumber('from', 0), wholeNumber('seeds', 1), wholeNumber('jobs', 1)];
  const seeds = Array.from({ length: count }, (_, index) => first + index).values();
  const total = { done: 0, failed: 0, commits: 0, hours: 0, writes: 0, deliveries: 0 };
  async function runSome() {
    for await (const { seed, crash, commits = 0, simulatedMs = 0, ...outcome } of runOnThread(process.argv[1], seeds)) {
      const violations = crash ? [`the run crashed: ${crash.stack}`] : outcome.violations;
      for (const line of reportOf(seed, { violations })) console.log(line);
      total.done++;
      total.failed += Number(violations.length > 0);
      total.commits += commits;
      total.hours += simulatedMs / 3_600_000;
      for (const [what, ms] of Object.entries(outcome.recoveryMs ?? {})) total[what] = Math.max(total[what], ms / 1000);
      if (process.stderr.isTTY) process.stderr.write(`${total.done} of ${count}\r`);
    }
  }
  await Promise.all(Array.from({ length: Math.min(jobs, count) }, runSome));
  const { failed, commits, hours, writes, deliveries } = total;
  console.log(`${failed} of ${count} seeds failed, in ${commits} commits and ${hours.toFixed(1)} simulated hours.`);
  const { user, system } = process.cpuUsage();
  console.log(`A seed took ${((user + system) / 1e6 / count).toFixed(2)} s of CPU.`);
  console.log(`Once the faults had healed, writes resumed within ${writes} s, and deliveries within ${deliveries} s.`);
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

if (isMainThread) {
  const run = values.watches ? takeOutEachWatch : values.seed ? tellStory : runSeeds;
  process.exitCode = Number((await run()) > 0);
} else serveSeeds();
