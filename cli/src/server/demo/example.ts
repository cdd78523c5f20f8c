import { ignoring, pause } from '@flotilla/base';
import { stringAt } from '@flotilla/base/json';
import { SERVED_KINDS } from '@flotilla/kinds';
import { awaitsDecision, ResourceBinding } from '@flotilla/kinds/binding';
import { Cluster } from '@flotilla/kinds/cluster';
import { conditionOf, isConditionTrue } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { admit, type Kind } from '@flotilla/kube/kind';
import { countsIn } from '@flotilla/rules/status';
import type { Runtime } from '@flotilla/runtime/process';
import type { SimulatedMember } from '@flotilla/simulated-member';
import { create } from '@flotilla/store';
import { parseAllDocuments } from 'yaml';
import example from '../../../../examples/quickstart/web.yaml?raw';

const WEB = { namespace: 'default', name: 'web' };
/** Long enough for the leases of a killed predecessor to run out. */
const READY_TIMEOUT_MS = 15_000;
const POLL_INTERVAL_MS = 25;

async function waitUntil(
  { clock, tasks: { signal } }: Runtime,
  isDone: () => boolean | Promise<boolean>,
): Promise<void> {
  const deadline = clock.now() + READY_TIMEOUT_MS;
  while (!signal.aborted && clock.now() < deadline && !(await isDone())) await pause(clock, POLL_INTERVAL_MS, signal);
}

/** What the user has changed since an earlier start stays as it is. */
async function applyExample({ objects }: Runtime): Promise<void> {
  for (const document of parseAllDocuments(example)) {
    const fields: unknown = document.toJS();
    const kind = SERVED_KINDS.find((one) => one.kind === stringAt(fields, 'kind')) as Kind;
    await objects.write(create(kind, admit(kind, fields).object)).catch(ignoring('AlreadyExists'));
  }
}

/** Reads from the members themselves where the example's replicas went. */
async function whereReplicasWent(runtime: Runtime, members: ReadonlyMap<string, SimulatedMember>): Promise<string[]> {
  const binding = () => runtime.objects.get(ResourceBinding, { ...WEB, name: 'web-deployment' });
  async function replicasOn(name: string): Promise<number> {
    const copy = await members.get(name)?.runtime.objects.get(builtIn.Deployment, WEB);
    return countsIn(builtIn.Deployment, copy?.status).ready ?? 0;
  }
  await waitUntil(runtime, async () => {
    const current = await binding();
    if (!current || awaitsDecision(current)) return false;
    const arrived = (current.spec.clusters ?? []).map(
      async ({ name, replicas = 0 }) => (await replicasOn(name)) === replicas,
    );
    return (await Promise.all(arrived)).every(Boolean);
  });
  const rows = await Promise.all(
    [...members.keys()].map(async (name) => `  ${name} (simulated)  ${await replicasOn(name)} ready`),
  );
  const scheduled = conditionOf((await binding()) ?? {}, 'Scheduled');
  return scheduled?.status === 'False' ? [...rows, `  ${scheduled.reason}: ${scheduled.message}`] : rows;
}

/** Applies the example once the members are ready, and returns the lines that say where its replicas went. */
export async function runExample(runtime: Runtime, members: ReadonlyMap<string, SimulatedMember>): Promise<string[]> {
  const clusters = runtime.cache.view(Cluster);
  await runtime.cache.sync(runtime.tasks.signal);
  await waitUntil(runtime, () =>
    [...members.keys()].every((name) => isConditionTrue(clusters.get(name) ?? {}, 'Ready')),
  );
  await applyExample(runtime);
  return [
    'The replicas of Deployment "web", from examples/quickstart/web.yaml:',
    ...(await whereReplicasWent(runtime, members)),
  ];
}
