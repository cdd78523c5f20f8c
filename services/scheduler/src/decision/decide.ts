import { type AffinityTerm, type Binding, compareText, type TargetCluster } from '@flotilla/model';
import { type Candidate, rankCandidates } from './candidates.ts';
import { divide } from './divide.ts';
import { rejectionsOf } from './filters/index.ts';
import type { Fleet } from './fleet.ts';
import { type Problem, problemOf } from './problem.ts';
import { select } from './spread.ts';

export interface Decision {
  readonly reason: 'Success' | 'NoClusterFit' | 'Unschedulable';
  readonly message: string;
  /** What `spec.clusters` is to be. */
  readonly clusters: readonly TargetCluster[];
  readonly affinityName?: string;
  readonly isFresh: boolean;
  /** The rules that each cluster of the fleet failed. A candidate failed none. */
  readonly rejections: ReadonlyMap<string, readonly string[]>;
  readonly ranked: readonly Candidate[];
  readonly selected: readonly Candidate[];
}

function noClusterFit(rejections: Decision['rejections']): string {
  const counts = new Map<string, number>();
  for (const [reason = ''] of rejections.values()) counts.set(reason, (counts.get(reason) ?? 0) + 1);
  const entries = [...counts].map(([reason, count]) => `${count} ${reason}`).sort(compareText);
  return `0/${rejections.size} clusters are available: ${entries.join(', ') || 'no cluster exists'}.`;
}

/** Filter, rank, select, divide. */
function decideUnder(term: Partial<AffinityTerm>, problem: Problem, fleet: Fleet): Decision {
  const attempt = { ...problem, tiers: [term, ...((problem.isWorkload && term.overflowAffinities) || [])] };
  const rejections = new Map(fleet.map((member) => [member.name, rejectionsOf(member, attempt)]));
  const ranked = rankCandidates(
    fleet.filter(({ name }) => rejections.get(name)?.length === 0),
    attempt,
  );
  const findings = { isFresh: problem.isFresh, rejections, ranked, selected: [] };
  if (ranked.length === 0) {
    return { ...findings, reason: 'NoClusterFit', message: noClusterFit(rejections), clusters: [] };
  }

  const unschedulable = (message: string): Decision => ({
    ...findings,
    reason: 'Unschedulable',
    message,
    clusters: problem.spec.clusters ?? [],
  });
  const selected = select(ranked, problem);
  if ('shortfall' in selected) return unschedulable(selected.shortfall);
  const clusters = divide(selected, problem);
  if ('shortfall' in clusters) return unschedulable(clusters.shortfall);
  const message = 'Binding has been scheduled successfully.';
  return { ...findings, selected, reason: 'Success', message, clusters, affinityName: term.affinityName };
}

/** From the term in use to the last, then round to those before it. */
function termsToTry({ placement, isFresh }: Problem, inUse: string | undefined): Partial<AffinityTerm>[] {
  const { clusterAffinities: terms = [], clusterAffinity = {} } = placement;
  const start = isFresh
    ? 0
    : Math.max(
        terms.findIndex(({ affinityName }) => affinityName === inUse),
        0,
      );
  return terms.length > 0 ? [...terms.slice(start), ...terms.slice(0, start)] : [clusterAffinity];
}

/** Where a binding goes. A pure function of the binding and the fleet. */
export function decide(binding: Binding, fleet: Fleet): Decision {
  const problem = problemOf(binding);
  const [first = {}, ...others] = termsToTry(problem, binding.status?.schedulerObservingAffinityName);
  const preferred = decideUnder(first, problem, fleet);
  for (const term of preferred.reason === 'Success' ? [] : others) {
    const fallback = decideUnder(term, problem, fleet);
    if (fallback.reason === 'Success') return fallback;
  }
  return preferred;
}
