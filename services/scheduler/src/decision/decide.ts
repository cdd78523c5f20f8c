import { compareText, unlessEmpty } from '@flotilla/base/json';
import {
  type Binding,
  describeQuotaLimits,
  type QuotaExcess,
  type QuotaLimit,
  type TargetCluster,
} from '@flotilla/kinds/binding';
import { heedsRoom } from '@flotilla/kinds/placement';
import { type Candidate, candidatesAmong, goesByRank, ranking } from './candidates.ts';
import { describeRejection, type Rejection } from './filters/filter.ts';
import { checksFor, passes, rejectionsOf } from './filters/index.ts';
import type { FleetState } from './fleet-state.ts';
import { keptJob, type KeptJob } from './kept-job.ts';
import { place } from './place.ts';
import { type MoveConstraints, type Problem, problemOf } from './problem.ts';
import { termInUse, termsOf } from './profile.ts';
import { limitingQuotas } from './room/limiting-quotas.ts';

export interface Decision {
  readonly reason: 'Success' | 'NoClusterFit' | 'Unschedulable';
  readonly message: string;
  /** What `spec.clusters` is to be. */
  readonly clusters: readonly TargetCluster[];
  readonly affinityName?: string;
  /** How many more replicas there is room for, if that is why it is Unschedulable. */
  readonly available?: number;
  /** Some of the members' ResourceQuotas that set that room. */
  readonly limitingQuotas?: readonly QuotaLimit[];
  /** A quota has refused what the binding asks for. The rest is then about the size that it has already. */
  readonly quotaExceeded?: QuotaExcess;
  /** Quotas have judged these clusters, and allow them. */
  readonly isGranted?: true;
  readonly problem: Problem;
  /** The rules that each cluster of the fleet failed, worked out when asked for. A candidate failed none. */
  readonly rejections: () => ReadonlyMap<string, readonly Rejection[]>;
  /** Likewise, with the room that they have when it is asked. */
  readonly ranked: () => readonly Candidate[];
  readonly selected: readonly Candidate[];
}

const SUCCESS = 'Binding has been scheduled successfully.';

function noClusterFit(rejections: ReadonlyMap<string, readonly Rejection[]>): string {
  const counts = new Map<string, number>();
  const reasons = [...rejections.values()].flatMap(([first]) => (first ? describeRejection(first) : []));
  for (const reason of reasons) counts.set(reason, (counts.get(reason) ?? 0) + 1);
  const entries = [...counts].map(([reason, count]) => `${count} ${reason}`).sort(compareText);
  return `0/${rejections.size} clusters are available: ${entries.join(', ') || 'no cluster exists'}.`;
}

/** Filter, rank, select, divide. */
function decideUnder(term: number, problem: Problem, state: FleetState): Decision {
  const [{ members }, checks] = [state.fleet, checksFor(problem, term)];
  const rejections = () => new Map(members.map((member) => [member.name, rejectionsOf(member, checks)]));
  const passing = members.filter((member) => passes(member, checks));
  const ranked = () => ranking(candidatesAmong(passing, problem, term, state));
  const failure = (reason: Decision['reason'], message: string, clusters: Decision['clusters'] = []): Decision => ({
    reason,
    message,
    clusters,
    problem,
    rejections,
    ranked,
    selected: [],
  });
  if (passing.length === 0) return failure('NoClusterFit', noClusterFit(rejections()));

  const candidates = goesByRank(problem)
    ? ranked()
    : candidatesAmong(passing, problem, term, heedsRoom(problem.strategy) ? state : undefined);
  const placed = place(candidates, problem);
  if ('shortfall' in placed) {
    const quotas = placed.lacksClusters ? undefined : unlessEmpty(limitingQuotas(candidates, problem));
    const message = quotas ? `${placed.shortfall} ${describeQuotaLimits(quotas)}` : placed.shortfall;
    const { available } = placed;
    return { ...failure('Unschedulable', message, problem.spec.clusters), available, limitingQuotas: quotas };
  }
  const { clusters, selected } = placed;
  const { affinityName } = termsOf(problem.placement)[term] ?? {};
  return { reason: 'Success', message: SUCCESS, clusters, affinityName, problem, rejections, ranked, selected };
}

/** Terms are tried from this one to the last, then round to those before it. */
function decideFrom(first: number, problem: Problem, state: FleetState): Decision {
  const terms = termsOf(problem.placement);
  const preferred = decideUnder(first, problem, state);
  for (let step = 1; step < terms.length && preferred.reason !== 'Success'; step++) {
    const fallback = decideUnder((first + step) % terms.length, problem, state);
    if (fallback.reason === 'Success') return fallback;
  }
  return preferred;
}

function decideToKeep(
  { clusters, rejection }: KeptJob,
  binding: Binding,
  problem: Problem,
  { fleet }: FleetState,
): Decision {
  const isKept = (name: string) => clusters.some((one) => one.name === name);
  const selected = candidatesAmong(
    fleet.members.filter(({ name }) => isKept(name)),
    problem,
    termInUse(binding),
  );
  return {
    reason: 'Success',
    message: SUCCESS,
    clusters,
    affinityName: binding.status?.schedulerObservingAffinityName,
    problem,
    rejections: () => new Map(fleet.members.map(({ name }) => [name, isKept(name) ? [] : [rejection]])),
    ranked: () => selected,
    selected,
  };
}

/** Where a binding goes. */
export function decide(binding: Binding, state: FleetState, constraints?: MoveConstraints): Decision {
  const problem = problemOf(binding, state, constraints);
  const kept = keptJob(binding, state.fleet.members);
  if (kept) return decideToKeep(kept, binding, problem, state);
  const first = problem.isFresh ? 0 : termInUse(binding);
  const decision = decideFrom(first, problem, state);
  const insisted = { avoided: constraints?.avoided ?? [], full: constraints?.full ?? [] };
  const mayRelent = problem.avoided.length + problem.full.length > insisted.avoided.length + insisted.full.length;
  return decision.reason !== 'Success' && mayRelent ? decideFrom(first, { ...problem, ...insisted }, state) : decision;
}
