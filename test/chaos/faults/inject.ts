import { setTimeout as sleep } from 'node:timers/promises';
import { randomFrom } from '../random.ts';

const MAX_STAGGER_MS = 1000;

/** How long after the faults have healed each kind of work has resumed. */
async function recover(stack, load) {
  const healedAt = Date.now();
  const timed = (work) => work.then(() => Date.now() - healedAt);
  const [writes, deliveries, status] = await Promise.all(
    [load.writeThroughEachReplica(), load.deliverEdit(), load.status.caughtUp()].map(timed),
  );
  await stack.ready();
  // Sentinels that had begun a failover finish it, even if its cause has gone.
  await load.writeThroughEachReplica();
  return { writes, deliveries, status };
}

/** Yields each wave once all is well again. */
export async function* injectFaults({ signal }, stack, load, plan, seed) {
  let drawn = 0;
  for (const { faults, isTimed } of plan) {
    const injected = await Promise.all(
      faults.map(async ({ name, targets, inject }) => {
        const random = randomFrom(seed, `fault ${++drawn}`);
        await sleep(random.between(0, MAX_STAGGER_MS));
        const startedAt = Date.now();
        const { disrupted = [], ...result } = await inject({ stack, load, random, signal, isTimed }).catch((cause) => {
          throw new Error(`"${name}" did not finish`, { cause });
        });
        const excuses = (targets.includes('redis') ? stack.apis : disrupted).map(({ name }) => name);
        return { name, startedAt, endedAt: Date.now(), excuses, ...result };
      }),
    );
    const recovery = await recover(stack, load).catch((cause) => {
      throw new Error(`no recovery from ${JSON.stringify(injected, undefined, 2)}`, { cause });
    });
    yield { faults: injected, recovery, wellAt: Date.now() };
  }
}
