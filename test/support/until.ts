import { setTimeout as sleep } from 'node:timers/promises';

/** The first truthy result, for code that runs without vitest. An attempt that throws is one that failed. */
export async function until(what, attempt, { timeoutMs = 120_000, intervalMs = 100 } = {}) {
  let cause;
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(intervalMs)) {
    try {
      const result = await attempt();
      if (result) return result;
    } catch (error) {
      cause = error;
    }
  }
  throw new Error(`gave up waiting until ${what}`, { cause });
}
