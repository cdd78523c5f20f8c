import { join } from 'node:path';
import {
  admit,
  awaitsDecision,
  builtIn,
  Cluster,
  conditionOf,
  CONTROL_PLANE_KINDS,
  ignoring,
  isConditionTrue,
  type Kind,
  keyOf,
  numberAt,
  pause,
  ResourceBinding,
  stringAt,
} from '@flotilla/model';
import type { Runtime } from '@flotilla/runtime';
import { type SimulatedMember, startSimulatedMember } from '@flotilla/simulated-member';
import { create } from '@flotilla/store';
import { parseAllDocuments } from 'yaml';
import example from '../../../examples/quickstart/web.yaml?raw';
import { writeKubeconfig } from '../kubeconfig.ts';
import type { Lifetime } from '../lifetime.ts';
import { shellPath } from '../shell.ts';
import { joinSimulated } from './join.ts';

const NODES = { member1: 2, member2: 3, member3: 4 };
const WEB = { namespace: 'default', name: 'web' };
/** Long enough for the leases of a killed predecessor to run out. */
const PATIENCE = 15_000;
const POLL_INTERVAL = 25;

async function settle({ clock, signal }: Runtime, isSettled: () => boolean | Promise<boolean>): Promise<void> {
  const deadline = clock.now() + PATIENCE;
  while (!signal.aborted && clock.now() < deadline && !(await isSettled())) await pause(clock, POLL_INTERVAL, signal);
}

/** What the user has changed since an earlier start stays as it is. */
async function applyExample({ objects }: Runtime): Promise<void> {
  for (const document of parseAllDocuments(example)) {
    const fields: unknown = document.toJS();
    const kind = CONTROL_PLANE_KINDS.find((one) => one.kind === stringAt(fields, 'kind')) as Kind;
    await objects.write(create(kind, admit(kind, fields).object)).catch(ignoring('AlreadyExists'));
  }
}

/** Reads from the members themselves where the example's replicas went. */
async function whereReplicasWent(runtime: Runtime, members: ReadonlyMap<string, SimulatedMember>): Promise<string[]> {
  const binding = () => runtime.cache.view(ResourceBinding).get(keyOf({ ...WEB, name: 'web-deployment' }));
  const replicasOn = async (name: string) =>
    numberAt(await members.get(name)?.runtime.objects.get(builtIn.Deployment, WEB), 'status', 'readyReplicas') ?? 0;
  await settle(runtime, async () => {
    const current = binding();
    if (!current || awaitsDecision(current)) return false;
    const arrived = (current.spec.clusters ?? []).map(
      async ({ name, replicas = 0 }) => (await replicasOn(name)) === replicas,
    );
    return (await Promise.all(arrived)).every(Boolean);
  });
  const rows = await Promise.all(
    [...members.keys()].map(async (name) => `  ${name} (simulated)  ${await replicasOn(name)} ready`),
  );
  const scheduled = conditionOf(binding() ?? {}, 'Scheduled');
  return scheduled?.status === 'False' ? [...rows, `  ${scheduled.reason}: ${scheduled.message}`] : rows;
}

export async function startDemo({ defer }: Lifetime, runtime: Runtime, dataDir: string) {
  const members = new Map<string, SimulatedMember>();
  for (const [name, nodes] of Object.entries(NODES)) {
    const member = await startSimulatedMember(runtime, runtime.log.child({ simulated: name }), nodes);
    // The control plane goes first, or it would see its members fail.
    defer(() => runtime.stop().then(() => member.runtime.stop()));
    members.set(name, member);
    await joinSimulated(runtime.objects, name, member.endpoint);
  }
  const membersConfig = join(dataDir, 'members.kubeconfig');
  await writeKubeconfig(
    membersConfig,
    Object.fromEntries([...members].map(([name, { endpoint }]) => [name, endpoint])),
  );

  const clusters = runtime.cache.view(Cluster);
  await settle(runtime, () => [...members.keys()].every((name) => isConditionTrue(clusters.get(name) ?? {}, 'Ready')));
  await applyExample(runtime);
  return {
    report: [
      '',
      'The replicas of Deployment "web", from examples/quickstart/web.yaml:',
      ...(await whereReplicasWent(runtime, members)),
    ],
    suggestions: [
      '  kubectl scale deployment web --replicas 9',
      '  kubectl get resourcebinding web-deployment -o yaml',
      `  kubectl --kubeconfig ${shellPath(membersConfig)} --context member1 get deployments`,
    ],
  };
}
