// npm run mutations -- [--jobs THREADS] [PART OF A NAME]...: runs seeds with each mutation until its check finds it.
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { outcomeOf, runOnThread } from '../runner.ts';
import { storyFor } from '../simulate.ts';
import { mutating, pathOf } from './apply.ts';
import { CHECKS, MUTATIONS } from './list.ts';

// esbuild cannot be bundled, as this file is.
const { bundle } = await import(pathOf('scripts/bundle.mjs'));

/** No seed is recorded, since any change to the product changes what a seed does. This is far more than any has needed. */
const MAX_SEEDS = 1000;

const { values, positionals } = parseArgs({
  options: { jobs: { type: 'string', default: String(availableParallelism()) } },
  allowPositionals: true,
});

function* seedsOf(story) {
  for (let [seed, count] = [1, 0]; count < MAX_SEEDS; seed++) {
    if (story && storyFor(seed).name !== story) continue;
    count++;
    yield seed;
  }
}

/** The simulation tells that a process is idle from the event loop, so this thread may run only one seed at a time. */
let lastRun = Promise.resolve();
const passesUnmutated = async (seed) => (await (lastRun = lastRun.then(() => outcomeOf(seed)))).violations.length === 0;

/** The first seed in which the mutation's own check fails, and which passes without the mutation. */
async function hunt(mutation) {
  const directory = mkdtempSync(join(tmpdir(), 'flotilla-mutation-'));
  try {
    await bundle({ main: pathOf('test/simulation/main.ts') }, directory, [mutating(mutation)]);
    let runs = 0;
    for await (const { seed, violations, crash } of runOnThread(join(directory, 'main.mjs'), seedsOf(mutation.story))) {
      runs++;
      if (crash) return { miss: `seed ${seed} crashed: ${crash.message}` };
      const finding = violations.find((violation) => CHECKS[mutation.check].test(violation));
      if (finding && (await passesUnmutated(seed))) return { seed, runs, finding };
    }
    return { miss: `"${mutation.check}" held in ${runs} runs` };
  } finally {
    rmSync(directory, { recursive: true });
  }
}

const chosen = MUTATIONS.filter(
  ({ name }) => positionals.length === 0 || positionals.some((one) => name.includes(one)),
);
if (chosen.length === 0) throw new Error(`no mutation's name contains ${positionals.join(' or ')}`);
if (!/^[1-9]\d*$/.test(values.jobs)) throw new Error('--jobs takes a whole number, at least 1');

const waiting = chosen.values();
let caught = 0;
async function huntSome() {
  for (const mutation of waiting) {
    const { miss, seed, runs, finding } = await hunt(mutation);
    const verdict = miss
      ? `NOT CAUGHT: ${miss}`
      : `caught by "${mutation.check}", in seed ${seed} (run ${runs}): ${finding}`;
    console.log(`${mutation.name}\n    ${verdict}`);
    caught += Number(!miss);
  }
}
await Promise.all(Array.from({ length: Math.min(Number(values.jobs), chosen.length) }, huntSome));
console.log(`${caught} of ${chosen.length} mutations were caught.`);
process.exitCode = Number(caught < chosen.length);
