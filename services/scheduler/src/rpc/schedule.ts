import {
  afterCreate,
  afterUpdate,
  type Binding,
  bindingKindOf,
  Cluster,
  FlotillaError,
  generationOf,
  hasCode,
  keyOf,
  notFound,
  type ObjectName,
  originOf,
  whyNotScheduled,
  withMarks,
} from '@flotilla/model';
import { type wire, within } from '@flotilla/rpc';
import type { Runtime } from '@flotilla/runtime';
import { type Fence, openNamespace, put, retryingRaces } from '@flotilla/store';
import { decide, type Decision } from '../decision/decide.ts';
import { fleetOf } from '../decision/fleet.ts';
import { verdictsOf } from '../decision/verdicts.ts';
import { withDecision } from '../record.ts';
import { clustersIn, nameIn, submissionIn } from './request.ts';

const responseTo = (decision: Decision, stored: Binding | undefined): wire.ScheduleResponse => ({
  targetClusters: decision.clusters.map(({ name, replicas }) => ({ name, replicas })),
  observedGeneration: stored ? generationOf(stored) : 0,
  reason: decision.reason,
  message: decision.message,
  affinityName: decision.affinityName,
  verdicts: verdictsOf(decision),
});

/** The binding to decide: what was sent, laid over what is stored, keeping what the scheduler wrote there. */
function bindingToDecide(
  runtime: Runtime,
  name: ObjectName,
  stored: Binding | undefined,
  sent: Binding | undefined,
): Binding {
  const kind = bindingKindOf(name);
  if (!stored) {
    if (!sent) throw notFound(kind, name.name);
    return within('binding', () => afterCreate(kind, sent, runtime));
  }
  if (!sent) return stored;
  const { clusters, gracefulEvictionTasks } = stored.spec;
  const draft = withMarks({ ...stored, spec: { ...sent.spec, clusters, gracefulEvictionTasks } }, sent.metadata);
  return within('binding', () => afterUpdate(kind, stored, draft, runtime));
}

async function currentClusters({ cache }: Runtime, signal: AbortSignal): Promise<Cluster[]> {
  const clusters = cache.view(Cluster);
  // A client that has just changed a cluster expects the answer to show it.
  await cache.sync(signal);
  return clusters.values();
}

export async function dryRun(
  runtime: Runtime,
  request: wire.ScheduleRequest,
  signal: AbortSignal,
): Promise<wire.ScheduleResponse> {
  const name = nameIn(request);
  const sent = submissionIn(request, name);
  const supplied = clustersIn(request, runtime);
  // With both a binding and a fleet of its own, a request has nothing to do with what is stored.
  const stored = sent && supplied ? undefined : await runtime.objects.get(bindingKindOf(name), name);
  const binding = bindingToDecide(runtime, name, stored, sent);
  return responseTo(decide(binding, fleetOf(supplied ?? (await currentClusters(runtime, signal)))), stored);
}

/** Checks the request at once, and returns what then decides and stores it under the leader's fence. */
export function submission(runtime: Runtime, request: wire.ScheduleRequest) {
  const { objects, clock } = runtime;
  const name = nameIn(request);
  const described = submissionIn(request, name);
  const sent = described && { ...described, status: undefined };
  const kind = bindingKindOf(name);
  clustersIn(request, runtime);
  const refuse = (why: string) => new FlotillaError('MethodNotAllowed', `binding "${keyOf(name)}" ${why}`);

  async function attempt(fence: Fence, signal: AbortSignal): Promise<wire.ScheduleResponse> {
    const [stored, clusters] = await Promise.all([objects.get(kind, name), currentClusters(runtime, signal)]);
    if (sent && stored && originOf(stored) === 'policy') {
      throw refuse('is held by a policy: change that, or send the name alone');
    }
    const binding = bindingToDecide(runtime, name, stored, sent);
    const obstacle = whyNotScheduled(binding);
    if (obstacle) throw refuse(`cannot be scheduled here: ${obstacle}`);

    const decision = decide(binding, fleetOf(clusters));
    const conditions = stored ? [] : await openNamespace(objects, name.namespace);
    const write = put(kind, stored, withDecision(stored, binding, decision, clock.now()));
    signal.throwIfAborted();
    return responseTo(decision, await objects.write(write, conditions, { fence }));
  }

  return (fence: Fence, signal: AbortSignal) =>
    retryingRaces(
      () => attempt(fence, signal),
      (error) => hasCode(error, 'Conflict', 'AlreadyExists'),
    );
}
