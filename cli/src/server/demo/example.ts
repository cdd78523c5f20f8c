import { awaitsDecision, ResourceBinding } from '@flotilla/kinds/binding';
import { Cluster } from '@flotilla/kinds/cluster';
import { conditionOf, isConditionTrue } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { countsIn } from '@flotilla/rules/status';
import type { Runtime } from '@flotilla/runtime/process';
import type { SimulatedMember } from '@flotilla/simulated-member';
import example from '../../../../examples/quickstart/web.yaml?raw';
import { MEMBERS } from './members.ts';
import { createAll, waitUntil } from './steps.ts';

const WEB = { namespace: 'default', name: 'web' };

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
    MEMBERS.map(async ({ name }) => `  ${name} (simulated)  ${await replicasOn(name)} ready`),
  );
  const scheduled = conditionOf((await binding()) ?? {}, 'Scheduled');
  return scheduled?.status === 'False' ? [...rows, `  ${scheduled.reason}: ${scheduled.message}`] : rows;
}

/** Applies the example once the members are ready, and returns the lines that say where its replicas went. */
export async function runExample(runtime: Runtime, members: ReadonlyMap<string, SimulatedMember>): Promise<string[]> {
  const clusters = runtime.cache.view(Cluster);
  await runtime.cache.sync(runtime.tasks.signal);
  await waitUntil(runtime, () => MEMBERS.every(({ name }) => isConditionTrue(clusters.get(name) ?? {}, 'Ready')));
  await createAll(runtime.objects, example);
  return [
    'The replicas of Deployment "web", from examples/quickstart/web.yaml:',
    ...(await whereReplicasWent(runtime, members)),
  ];
}
