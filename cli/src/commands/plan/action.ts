// Carries an operator's action out on a copy of the control plane, and says what came of it.
import { type Action, type ClusterVerb, holderKindOf, perform, type RolloutSubject } from '@flotilla/actions';
import type { ActionPlan } from '@flotilla/api';
import { describeObstacle, holdingOn, isAwaitedByDrain, obstacleToDrain } from '@flotilla/assess';
import { compareText, stringifyJson } from '@flotilla/base/json';
import { type Binding, EVICTING, type RolloutStatus, stagedBy } from '@flotilla/kinds/binding';
import { Cluster } from '@flotilla/kinds/cluster';
import { conditionOf, identityOf, keyOf } from '@flotilla/kube';
import { type InitialState, type Sandbox, withSandbox } from '../../server/sandbox/index.ts';
import { changesBetween, type ClusterChange, type WorkloadChange } from './diff.ts';
import { withTolerationsExpired } from './failure.ts';
import { type FleetState, fleetStateOf, type WorkloadState } from './fleet-state.ts';

const MAX_CLUSTERS = 20;
const MAX_DIFFERENCES = 10;
const MAX_VALUE_LENGTH = 200;

type Pair = readonly [before: FleetState, after: FleetState];

/** The clusters work, so a copy that is being evicted serves until it is replaced. */
const copiesIn = (sandbox: Pick<Sandbox, 'list'>) => fleetStateOf(sandbox, { withEvicted: true });

function shownValue(value: unknown): string | undefined {
  if (value === undefined) return undefined;
  const text = stringifyJson(value);
  return text.length > MAX_VALUE_LENGTH ? `"(${text.length} characters)"` : text;
}

function previewOf({ workload, problem, clusters }: WorkloadChange): ActionPlan['workloads'][number] {
  const changed = clusters.flatMap(({ change, ...rest }) => (change === 'none' ? [] : { change, ...rest }));
  return {
    workload,
    problem,
    clusters: changed.slice(0, MAX_CLUSTERS).map(({ name, change, before, after, differences }) => ({
      name,
      change,
      before,
      after,
      differences: differences
        .slice(0, MAX_DIFFERENCES)
        .map((one) => ({ path: one.path, before: shownValue(one.before), after: shownValue(one.after) })),
      moreDifferences: Math.max(differences.length - MAX_DIFFERENCES, 0),
    })),
    moreClusters: Math.max(changed.length - MAX_CLUSTERS, 0),
  };
}

/** Both states, with only the workloads that pass a test in either. The rest may change too, but not by this action. */
function narrowed(states: Pair, test: (binding: Binding, state: WorkloadState) => boolean): Pair {
  const keys = new Set(
    states.flatMap((state) => [...state].flatMap(([key, one]) => (one.binding && test(one.binding, one) ? key : []))),
  );
  const part = (state: FleetState) => new Map([...state].filter(([key]) => keys.has(key)));
  return [part(states[0]), part(states[1])];
}

/** A manifest may differ because rollouts are taken to their end, which a taint has no part in. */
const asMove = (one: ClusterChange): ClusterChange => ({
  ...one,
  change: one.change === 'change' && one.before === one.after ? 'none' : one.change,
  differences: [],
});

/** What a drain leaves behind, and why, as `flotilla drain` would in the end report it. */
function strandedOn(cluster: Cluster, fleet: FleetState) {
  const { name } = cluster.metadata;
  return [...fleet.values()].flatMap(({ workload, binding }) => {
    if (!binding || !holdingOn(name, binding, undefined)) return [];
    const obstacle = obstacleToDrain(binding, cluster);
    const message =
      obstacle && obstacle.code !== 'EvictionBlocked'
        ? `It stays on ${name}: ${describeObstacle(obstacle)}`
        : (conditionOf(binding, EVICTING)?.message ?? `It stays on ${name}`);
    const problem = { reason: 'Stranded', message };
    return [[identityOf(workload), { workload, problem }] as const];
  });
}

async function planMoves(sandbox: Sandbox, start: FleetState, cluster: string, verb: ClusterVerb): Promise<ActionPlan> {
  const isDrain = verb === 'drain';
  if (isDrain) await sandbox.updateClusters([cluster], withTolerationsExpired);
  const [before, after] = narrowed(
    [start, copiesIn(sandbox)],
    (binding, { copies }) => copies.has(cluster) && isAwaitedByDrain(binding, cluster),
  );
  const drained = sandbox.list(Cluster).find(({ metadata }) => isDrain && metadata.name === cluster);
  const problems = new Map(drained && strandedOn(drained, after));
  const changes = changesBetween(before, after, {
    named: new Set(problems.keys()),
    problems,
    failed: [],
    rolloutPolicies: [],
  });
  const workloads = changes
    .map((change) => previewOf({ ...change, clusters: change.clusters.map(asMove) }))
    .filter(({ problem, clusters }) => problem ?? clusters.length > 0);
  const isMoving = workloads.some(({ clusters }) => clusters.length > 0);
  return { workloads, notes: isDrain && isMoving ? ['This assumes that each replacement becomes healthy.'] : [] };
}

function isPartOf({ holder, isRelease }: RolloutSubject, binding: Binding): boolean {
  const { metadata, spec, status } = binding;
  if (!isRelease) return [metadata, ...(spec.requiredBy ?? [])].some((one) => keyOf(one) === keyOf(holder.metadata));
  const rollout = status?.rollout;
  return rollout?.together === true && keyOf(stagedBy(metadata, rollout)) === keyOf(holder.metadata);
}

const revisionOn = ({ clusters, revision }: RolloutStatus, cluster: string) =>
  clusters?.find(({ name }) => name === cluster)?.revision ?? revision;

function planRollout(sandbox: Sandbox, start: FleetState, subject: RolloutSubject): ActionPlan {
  const states = narrowed([start, copiesIn(sandbox)], (binding) => isPartOf(subject, binding));
  const changes = changesBetween(...states, { named: new Set(), problems: new Map(), failed: [], rolloutPolicies: [] });
  const holder = sandbox
    .list(holderKindOf(subject))
    .find(({ metadata }) => keyOf(metadata) === keyOf(subject.holder.metadata)) as RolloutSubject['holder'] | undefined;
  const [was, is] = [subject.rollout, holder?.status?.rollout];
  const names = states.flatMap((state) => [...state.values()].flatMap(({ copies }) => [...copies.keys()]));
  // In the order of their stages, if there are any.
  const staged = [was, is].flatMap((one) => one?.clusters?.map(({ name }) => name) ?? []);
  return {
    rollout: is && {
      revision: is.revision,
      cause: is.history.at(-1)?.cause ?? '',
      phase: is.phase,
      message: is.message,
      clusters: [...new Set([...staged, ...names.sort(compareText)])].map((name) => ({
        name,
        before: revisionOn(was, name),
        after: revisionOn(is, name),
      })),
    },
    workloads: changes.map(previewOf),
    // Also if no copy changes: a rollout that has halted at its last stage would seem sure to complete.
    notes: ['This assumes that each copy becomes healthy and each Job passes, and leaves out soaks and windows.'],
  };
}

/** The action is made before the services start. They would otherwise first finish what it is meant to stop. */
export function planAction(action: Action, stored: InitialState): Promise<ActionPlan> {
  let start: FleetState = new Map();
  const initial: InitialState = {
    ...stored,
    keepsRollouts: 'subject' in action,
    async beforeServices(sandbox) {
      start = copiesIn(sandbox);
      await perform(sandbox.api, action);
    },
  };
  return withSandbox(initial, undefined, async (sandbox) =>
    'cluster' in action
      ? planMoves(sandbox, start, action.cluster, action.verb)
      : planRollout(sandbox, start, action.subject),
  );
}
