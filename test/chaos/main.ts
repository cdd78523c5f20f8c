// npm run chaos: injects faults into real processes under load, and checks what clients and members saw.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findRedisProgram } from '@flotilla/store';
import { requireMemberPrograms } from '../support/real-member.ts';
import { verdictsOn } from './checks/verdicts.ts';
import { injectFaults } from './faults/inject.ts';
import { newHistory } from './history.ts';
import { startLoad } from './load/load.ts';
import { parseOptions, USAGE } from './options.ts';
import { savePostMortem } from './post-mortem.ts';
import { evidenceIn, faultTable, progressLine, seconds, verdictTable } from './report.ts';
import { newRun } from './run.ts';
import { settle } from './settle.ts';
import { startStack } from './stack/stack.ts';

function optionsOrExit() {
  try {
    const options = parseOptions(process.argv.slice(2));
    if (options.help) {
      console.log(USAGE);
      process.exit(0);
    }
    if (!findRedisProgram()) throw new Error('neither redis-server nor valkey-server is on the PATH');
    requireMemberPrograms();
    return options;
  } catch ({ message }) {
    console.error(`chaos: ${message}`);
    process.exit(2);
  }
}

/** Resolves to whether every promise was kept. All that it learns goes into `record`. */
async function experiment(run, options, record) {
  const { history, faults } = record;
  const stack = await startStack(run, options.redisReplicas);
  // It is undone before the stack is.
  run.defer(() => record.hasPassed || savePostMortem(run, stack));
  const load = await startLoad(run, stack, history, options);
  console.log(`Under load after ${seconds(performance.now())}.`);
  for await (const fault of injectFaults(run, stack, load, options)) {
    console.log(progressLine(fault, faults.push(fault), options.faults));
  }
  await load.stopWriting();
  record.ending = await settle(stack, history);

  const processes = [...stack.replicas, ...stack.agents];
  const crashes = processes.flatMap((one) => one.crashes);
  const verdicts = (record.verdicts = [
    ...verdictsOn(history, record.ending),
    { check: 'crashes', among: `${processes.length} replicas`, violations: crashes },
  ]);
  console.log(`\n${faultTable(faults)}\n\n${verdictTable(verdicts)}\n\n${evidenceIn(verdicts)}`.trimEnd());
  return verdicts.every(({ violations }) => violations.length === 0);
}

const options = optionsOrExit();
const run = newRun();
const record = { options, faults: [], history: newHistory() };
console.log(`Seed ${options.seed}, ${options.faults} faults.`);

const hasPassed = await Promise.race([experiment(run, options, record), run.failure]).catch(console.error);
record.hasPassed = hasPassed;
await run.end();

const summary = `after ${record.faults.length} faults in ${seconds(performance.now())}, with seed ${options.seed}`;
if (hasPassed) {
  rmSync(run.directory, { recursive: true });
  console.log(`\nPassed ${summary}.`);
} else {
  writeFileSync(join(run.directory, 'record.json'), JSON.stringify(record));
  console.log(`\nFailed ${summary}. The logs and record.json are in ${run.directory}`);
}
process.exit(hasPassed ? 0 : 1);
