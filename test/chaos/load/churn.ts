import { setTimeout as sleep } from 'node:timers/promises';
import { placedByPolicy, placedBySubmission } from './workloads.ts';

const WORKLOADS = 6;
const EDITS_PER_WORKLOAD = 12;
const MAX_PAUSE_MS = 600;

/** Keeps a few workloads, and changes or replaces one after another. It stops only between whole changes. */
export async function churn(client, random, signal) {
  const workloads = [];
  for (let made = 0; !signal.aborted; await sleep(random.between(0, MAX_PAUSE_MS))) {
    if (workloads.length < WORKLOADS) {
      const create = random.pick([placedByPolicy, placedByPolicy, placedBySubmission]);
      workloads.push(await create(client, `${client.name}-${++made}`, random));
      continue;
    }
    const workload = random.pick(workloads);
    if (random.between(0, EDITS_PER_WORKLOAD) > 0) await random.pick(workload.changes)();
    else await workloads.splice(workloads.indexOf(workload), 1)[0].remove();
  }
}
