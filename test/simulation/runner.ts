// Runs seeds on threads. A seed's run depends on nothing else, so it is the same on any thread and alone.
import { once } from 'node:events';
import { parentPort, Worker } from 'node:worker_threads';
import { simulate } from './simulate.ts';

/** Nearly all that a run allocates is short-lived. */
const YOUNG_GENERATION_MB = 192;
/** A thread's memory grows with each run, so it is replaced after this many. */
const RUNS_PER_THREAD = 250;
/** Only ends a run that is in an endless loop. */
const MAX_RUN_MS = 600_000;

export async function outcomeOf(seed) {
  const { violations, database, time, recoveryMs } = await simulate(seed);
  return { violations, commits: database.writes, simulatedMs: time.now() - time.start, recoveryMs };
}

/** What a thread does. */
export function serveSeeds() {
  parentPort.on('message', async (seed) => parentPort.postMessage(await outcomeOf(seed)));
}

/** Yields each seed's outcome, or its `crash`. `program` is a bundle of main.ts. Threads can share an iterator of seeds. */
export async function* runOnThread(program, seeds) {
  let [thread, runs] = [undefined, 0];
  try {
    for (const seed of seeds) {
      if (++runs % RUNS_PER_THREAD === 0) {
        await thread?.terminate();
        thread = undefined;
      }
      thread ??= new Worker(program, { resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB } });
      thread.postMessage(seed);
      const [outcome] = await once(thread, 'message', { signal: AbortSignal.timeout(MAX_RUN_MS) }).catch((crash) => {
        void thread.terminate();
        thread = undefined;
        return [{ crash, violations: [] }];
      });
      yield { seed, ...outcome };
    }
  } finally {
    await thread?.terminate();
  }
}
