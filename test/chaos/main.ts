// npm run chaos: injects faults into real processes under load, and checks what clients and members saw.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { verdictsAtEnd, verdictsSoFar } from './checks/verdicts.ts';
import { injectFaults } from './faults/inject.ts';
import { planWaves } from './faults/plan.ts';
import { newHistory } from './history.ts';
import { isIsolated, requireMachine, runIsolated } from './isolation.ts';
import { startLoad } from './load/load.ts';
import { parseOptions, USAGE } from './options.ts';
import { savePostMortem } from './post-mortem.ts';
import { randomFrom } from './random.ts';
import { progressOf, reportOn, seconds } from './report.ts';
import { newRun } from './run.ts';
import { settle } from './settle.ts';
import { buildRelease } from './stack/release.ts';
import { startStack } from './stack/stack.ts';

function prepareOrExit() {
  try {
    const options = parseOptions(process.argv.slice(2));
    if (options.help) {
      console.log(USAGE);
      process.exit(0);
    }
    const plan = planWaves(randomFrom(options.seed, 'plan'), options);
    requireMachine();
    buildRelease();
    return { options, plan };
  } catch ({ message }) {
    console.error(`chaos: ${message}`);
    process.exit(2);
  }
}

/** Resolves to whether every promise was kept. All that it learns goes into `record`. */
async function experiment(run, plan, record) {
  const { options, history } = record;
  const stack = await startStack(run, options);
  // It is undone before the stack is.
  run.defer(() => record.hasPassed || savePostMortem(run, stack));
  const load = await startLoad(run, stack, history, options);
  console.log(`Under load after ${seconds(performance.now())}.`);
  for await (const wave of injectFaults(run, stack, load, plan, options.seed)) {
    history.waves.push(wave);
    console.log(progressOf(history.waves, options.faults));
  }
  await load.stopWriting();
  record.ending = await settle(stack, history);

  const processes = [...stack.replicas, ...stack.agents];
  const crashes = processes.flatMap((one) => one.crashes);
  const verdicts = (record.verdicts = [
    ...verdictsSoFar(history),
    ...verdictsAtEnd(history, record.ending),
    { check: 'crashes', among: `${processes.length} replicas`, violations: crashes },
  ]);
  console.log(`\n${reportOn(history.waves, verdicts)}`);
  return verdicts.every(({ violations }) => violations.length === 0);
}

const { options, plan } = prepareOrExit();
if (!isIsolated()) process.exit(await runIsolated());

const run = newRun();
const record = { options, history: newHistory() };
console.log(`Seed ${options.seed}, ${options.faults} faults.`);

const hasPassed = await Promise.race([experiment(run, plan, record), run.failure]).catch(console.error);
record.hasPassed = hasPassed;
await run.end();
if (!record.verdicts) console.log(`\n${reportOn(record.history.waves, verdictsSoFar(record.history))}`);

const { length } = record.history.waves.flatMap(({ faults }) => faults);
const summary = `after ${length} faults in ${seconds(performance.now())}, with seed ${options.seed}`;
if (hasPassed) {
  rmSync(run.directory, { recursive: true });
  console.log(`\nPassed ${summary}.`);
} else {
  writeFileSync(join(run.directory, 'record.json'), JSON.stringify(record));
  console.log(`\nFailed ${summary}. The logs and record.json are in ${run.directory}`);
}
process.exit(hasPassed ? 0 : 1);
