// Applies examples/tour, and then does what people and traffic would do to it. It ends after about a minute.
import { ignoring, retryingRaces } from '@flotilla/base';
import { Cluster } from '@flotilla/kinds/cluster';
import { FederatedHPA } from '@flotilla/kinds/federated-hpa';
import { approvalKindOf } from '@flotilla/kinds/rollout-approval';
import { RolloutPolicy } from '@flotilla/kinds/rollout-policy';
import { controllerReference, isConditionTrue } from '@flotilla/kube';
import { connectTo, pathOf } from '@flotilla/kube-client';
import { builtIn } from '@flotilla/kube/built-in';
import { typeOf } from '@flotilla/kube/kind';
import type { Runtime } from '@flotilla/runtime/process';
import type { SimulatedMember } from '@flotilla/simulated-member';
import { create, put } from '@flotilla/store';
import bookingNext from '../../../../../examples/tour/booking-next.yaml?raw';
import booking from '../../../../../examples/tour/booking.yaml?raw';
import fares from '../../../../../examples/tour/fares.yaml?raw';
import flights from '../../../../../examples/tour/flights.yaml?raw';
import forecast from '../../../../../examples/tour/forecast.yaml?raw';
import reviews from '../../../../../examples/tour/reviews.yaml?raw';
import travel from '../../../../../examples/tour/travel.yaml?raw';
import { createAll, objectsIn, waitUntil } from '../steps.ts';
import { TOUR_MEMBERS } from './clusters.ts';

type Members = ReadonlyMap<string, SimulatedMember>;

const namespace = 'travel';
const LONG_WAIT = { timeoutMs: 60_000, intervalMs: 200 };
/** The counts that the load calls for, one after the other. */
const REPLICAS = [4, 8, 10, 5, 7];
const REQUESTS_PER_POD = 100;

/** Takes the release through its first revision, and leaves the second waiting for approval. */
async function stageRelease(runtime: Runtime): Promise<void> {
  const [{ objects }, name] = [runtime, { namespace, name: 'booking' }];
  const release = () => objects.get(RolloutPolicy, name);
  const reaches = (phase: string) =>
    waitUntil(runtime, async () => (await release())?.status?.rollout?.phase === phase, LONG_WAIT);
  const isFirst = async () => ((await release())?.status?.rollout?.revision ?? 0) <= 1;
  if (!(await isFirst()) || !(await reaches('AwaitingApproval'))) return;

  const [kind, policy] = [approvalKindOf(name), (await release()) as RolloutPolicy];
  const metadata = { namespace, name: 'booking-1', ownerReferences: [controllerReference(policy)] };
  const spec = { release: name.name, revision: 1, stage: 'production', approvedBy: 'demo' };
  await objects.write(create(kind, { ...typeOf(kind), metadata, spec })).catch(ignoring('AlreadyExists'));
  if (!(await reaches('Complete'))) return;

  for (const { kind, object } of objectsIn(bookingNext)) {
    await retryingRaces(async () => {
      const stored = await objects.get(kind, object.metadata);
      return stored && objects.write(put(kind, stored, { ...stored, ...object, metadata: stored.metadata }));
    });
  }
}

/** Through the member's API, which records who made the change. */
async function editByHand(runtime: Runtime, member: SimulatedMember): Promise<void> {
  const name = { namespace, name: 'fares' };
  const hasArrived = async () => (await member.runtime.objects.get(builtIn.ConfigMap, name)) !== undefined;
  if (!(await waitUntil(runtime, hasArrived, LONG_WAIT))) return;
  const client = connectTo(member.endpoint);
  await client
    .request('PATCH', `${pathOf(builtIn.ConfigMap, name)}?fieldManager=kubectl-edit`, {
      signal: runtime.tasks.signal,
      contentType: 'application/merge-patch+json',
      body: { data: { discount: '50' } },
    })
    .finally(() => client.close());
}

async function setLoad({ runtime: { objects } }: SimulatedMember, requests: number): Promise<void> {
  const [kind, metadata] = [builtIn.ConfigMap, { namespace, name: 'simulated-load' }];
  const stored = await objects.get(kind, metadata);
  const data = { 'pods.flights.requests_per_second': String(requests) };
  await objects.write(put(kind, stored, { ...typeOf(kind), metadata, ...stored, data }));
}

/** Each load lasts until the autoscaler has answered it. */
async function varyLoad(runtime: Runtime, serving: readonly SimulatedMember[]): Promise<void> {
  const autoscaler = () => runtime.objects.get(FederatedHPA, { namespace, name: 'flights' });
  for (const replicas of REPLICAS) {
    for (const member of serving) await setLoad(member, (replicas * REQUESTS_PER_POD) / serving.length);
    const hasFollowed = async () => (await autoscaler())?.status?.desiredReplicas === replicas;
    if (!(await waitUntil(runtime, hasFollowed, LONG_WAIT))) return;
  }
}

export async function runTourScript(runtime: Runtime, members: Members): Promise<void> {
  const { objects } = runtime;
  const [east, west] = ['east', 'west'].map((name) => members.get(name)) as [SimulatedMember, SimulatedMember];
  for (const { name } of TOUR_MEMBERS) {
    await waitUntil(
      runtime,
      async () => isConditionTrue((await objects.get(Cluster, { name })) ?? {}, 'Ready'),
      LONG_WAIT,
    );
  }
  await createAll(objects, travel);
  for (const member of [east, west]) {
    const hasNamespace = async () => Boolean(await member.runtime.objects.get(builtIn.Namespace, { name: namespace }));
    await waitUntil(runtime, hasNamespace, LONG_WAIT);
  }
  for (const yaml of [booking, fares, flights, reviews, forecast]) await createAll(objects, yaml);
  await Promise.all([stageRelease(runtime), editByHand(runtime, west), varyLoad(runtime, [east, west])]);
}
