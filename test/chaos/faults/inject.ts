import { setTimeout as sleep } from 'node:timers/promises';
import { randomFrom } from '../random.ts';
import { planWaves } from './plan.ts';

const MAX_STAGGER_MS = 1000;

/** After each wave, every process must be ready and an edit must reach the members. It yields each fault then. */
export async function* injectFaults({ signal }, stack, load, { seed, faults: count, atOnce }) {
  let drawn = 0;
  for (const { faults, isTimed } of planWaves(randomFrom(seed, 'plan'), count, atOnce)) {
    const injected = await Promise.all(
      faults.map(async ({ name, inject }) => {
        const random = randomFrom(seed, `fault ${++drawn}`);
        await sleep(random.between(0, MAX_STAGGER_MS));
        const startedAt = Date.now();
        const result = await inject({ stack, load, random, signal, isTimed }).catch((cause) => {
          throw new Error(`"${name}" did not finish`, { cause });
        });
        return { name, startedAt, endedAt: Date.now(), ...result };
      }),
    );
    const healedAt = Date.now();
    await stack.ready();
    await load.deliverEdit();
    const recovery = Date.now() - healedAt;
    yield* injected.map((fault) => ({ ...fault, recovery }));
  }
}
