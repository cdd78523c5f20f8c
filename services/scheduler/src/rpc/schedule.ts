import { type Environment, FlotillaError, isLostRace, retryingRaces } from '@flotilla/base';
import { type Binding, bindingKindOf, originOf, whyNotScheduled } from '@flotilla/kinds/binding';
import { proposing } from '@flotilla/kinds/quota';
import { generationOf, keyOf, type ObjectName, revisionOf, withMarks } from '@flotilla/kube';
import { afterCreate, afterUpdate, notFound } from '@flotilla/kube/kind';
import { type wire, within } from '@flotilla/rpc';
import type { Ports, StorageCaps } from '@flotilla/runtime';
import { type Admit, type CommitOptions, type Fence, openNamespace, put } from '@flotilla/store';
import type { SchedulerCache } from '../cache/scheduler-cache.ts';
import type { Decision } from '../decision/decide.ts';
import { type FleetState, fleetStateOf } from '../decision/fleet-state.ts';
import { verdictsOf } from '../decision/verdicts.ts';
import { decideWithinQuota } from '../quotas/decide.ts';
import { outcomeOf, withDecision } from '../record.ts';
import { clustersIn, nameIn, submissionIn } from './request.ts';

export type SchedulerPorts = Ports<'cache' | 'objects' | 'tasks' | 'clock' | 'newUid'>;

const responseTo = (
  { omitVerdicts }: wire.ScheduleRequest,
  binding: Binding,
  decision: Decision,
  stored: Binding | undefined,
): wire.ScheduleResponse => ({
  targetClusters: decision.clusters.map(({ name, replicas }) => ({ name, replicas })),
  observedGeneration: stored ? generationOf(stored) : 0,
  ...outcomeOf(binding, decision),
  affinityName: decision.affinityName,
  verdicts: omitVerdicts ? undefined : verdictsOf(decision),
});

/** The binding to decide: what was sent, laid over what is stored, keeping what the scheduler wrote there. */
function bindingToDecide(
  environment: Environment,
  state: FleetState,
  name: ObjectName,
  stored: Binding | undefined,
  sent: Binding | undefined,
): Binding {
  const kind = bindingKindOf(name);
  if (!stored) {
    if (!sent) throw notFound(kind, name.name);
    return within('binding', () => afterCreate(kind, sent, environment));
  }
  if (!sent) return stored;
  const { clusters, gracefulEvictionTasks, requiredBy } = stored.spec;
  const spec = { ...sent.spec, clusters, gracefulEvictionTasks, requiredBy };
  const proposed = proposing(stored, spec, state.quotasOver?.(stored)?.quotas ?? []);
  const draft = withMarks({ ...stored, spec: proposed ?? spec }, sent.metadata);
  return within('binding', () => afterUpdate(kind, stored, draft, environment));
}

export async function dryRun(
  ports: SchedulerPorts,
  state: SchedulerCache,
  storageCaps: StorageCaps,
  request: wire.ScheduleRequest,
  signal: AbortSignal,
): Promise<wire.ScheduleResponse> {
  const name = nameIn(request);
  const sent = submissionIn(request, name);
  const supplied = clustersIn(request, ports);
  // With both a binding and a fleet of its own, a request has nothing to do with what is stored.
  const stored = sent && supplied ? undefined : await ports.objects.get(bindingKindOf(name), name);
  // A client that has just changed a cluster expects the answer to show it.
  if (!supplied) await ports.cache.sync(signal);
  const fleet = supplied ? fleetStateOf(supplied, ports.clock.now()) : state;
  const binding = bindingToDecide(ports, fleet, name, stored, sent);
  if (sent && !supplied) await storageCaps.guard({ ...name, dryRun: true }, (admit) => admit?.(stored, binding));
  const decision = decideWithinQuota(stored, binding, fleet);
  const [response, rejections] = [responseTo(request, binding, decision, stored), decision.rejections()];
  const verdicts = response.verdicts?.map((one) => ({
    ...one,
    rejections: [...(rejections.get(one.name ?? '') ?? [])],
  }));
  return { ...response, verdicts };
}

/** Checks the request at once, and returns what then decides and stores it under the leader's fence. */
export function submission(
  ports: SchedulerPorts,
  state: SchedulerCache,
  storageCaps: StorageCaps,
  request: wire.ScheduleRequest,
  options: Pick<CommitOptions, 'isBulk' | 'author'>,
) {
  const { objects, cache, clock, tasks } = ports;
  const name = nameIn(request);
  const described = submissionIn(request, name);
  const sent = described && { ...described, status: undefined };
  const kind = bindingKindOf(name);
  clustersIn(request, ports);
  const refuse = (why: string) => new FlotillaError('MethodNotAllowed', `binding "${keyOf(name)}" ${why}`);

  async function attempt(fence: Fence, signal: AbortSignal, admit?: Admit): Promise<wire.ScheduleResponse> {
    const [conditions] = await Promise.all([
      openNamespace(objects, name.namespace).catch((error: unknown) => ({ error })),
      cache.sync(signal),
    ]);
    const stored = state.bindings.get(keyOf(name));
    if (sent && stored && originOf(stored) === 'policy') {
      throw refuse('is held by a policy: change that, or send the name alone');
    }
    if (sent && stored && originOf(stored) === 'dependency') throw refuse('follows the workloads that need it');
    const binding = bindingToDecide(ports, state, name, stored, sent);
    const obstacle = whyNotScheduled(binding);
    if (obstacle) throw refuse(`cannot be scheduled here: ${obstacle}`);

    if (!stored && 'error' in conditions) throw conditions.error;
    // What the client has sent is judged. The decision is the scheduler's own, and no cap refuses it.
    admit?.(stored, binding);

    // Nothing may come between the decision and its being assumed, or another could be given the same room.
    const decision = decideWithinQuota(stored, binding, state);
    const decided = withDecision(stored, binding, decision, clock.now());
    const response = responseTo(request, binding, decision, decided);
    const release = state.assume(decided);
    const ofNamespace = stored || 'error' in conditions ? [] : conditions;
    const ofQuotas = state.enforcer.conditionsFor(stored, decided);
    const writing = objects.write(put(kind, stored, decided), [...ofNamespace, ...ofQuotas], { ...options, fence });
    const cached = writing.then((written) => cache.reached(revisionOf(written), tasks.signal));
    state.enforcer.assume(stored, decided, cached);
    tasks.spawn(cached.then(release, release));
    return { ...response, observedGeneration: generationOf(await writing) };
  }

  return (fence: Fence, signal: AbortSignal) =>
    retryingRaces(
      () => (sent ? storageCaps.guard(name, (admit) => attempt(fence, signal, admit)) : attempt(fence, signal)),
      isLostRace,
    );
}
