// Each cluster's part in a workload's explanation.
import type { Copy, WorkloadAssessment } from '@flotilla/assess';
import { compareText, unlessEmpty } from '@flotilla/base/json';
import {
  type Binding,
  destinationsOf,
  evictionFrom,
  EvictionReason,
  hasFinishedOn,
  isIdleOn,
} from '@flotilla/kinds/binding';
import { overridesAppliedTo } from '@flotilla/kinds/work';
import { isConditionTrue } from '@flotilla/kube';
import type { wire } from '@flotilla/rpc';
import { describeDifferences } from './differences.ts';
import type { ExplainedCluster } from './explanation.ts';
import { describeProblem } from './text/phrases.ts';

function describeCopy(copy: Copy): ExplainedCluster['copy'] {
  const { state, problem, replicas, readyReplicas, lastSeen, work } = copy;
  return {
    state,
    message: problem && describeProblem(problem),
    replicas,
    readyReplicas,
    lastSeen,
    overrides: [...new Set(overridesAppliedTo(work))],
    differences: unlessEmpty(describeDifferences(copy)),
  };
}

/** Why the workload is no longer on a cluster. Where it has failed, the scheduler says so. */
function departureFrom(name: string, { status }: Binding): string | undefined {
  const displacement = status?.displacedFrom?.find(({ cluster }) => cluster === name);
  if (displacement?.reason !== EvictionReason.taint) return undefined;
  return displacement.drained ? 'it was drained' : 'a taint evicted its copy';
}

function verdictOn(name: string, binding: Binding, isChosen: boolean, verdict: wire.ClusterVerdict = {}): string {
  if (hasFinishedOn(binding.status?.job, name)) return 'it has finished there';
  if (isChosen) return isIdleOn(binding, name) ? 'none of the Job is left for it to run' : 'chosen';
  const eviction = evictionFrom(binding, name);
  if (eviction) return `being left: ${eviction.message ?? 'its share is handed over'}`;
  if (destinationsOf(binding).includes(name)) return 'a workload there needs it';
  const { chosen, room, limitingQuota: quota, rejections = [], reasons } = verdict;
  if (chosen) return 'it will be chosen at the next decision';
  const lacksRoom = !isConditionTrue(binding, 'Scheduled') && !binding.status?.quotaExceeded;
  if (room !== undefined && (lacksRoom || (quota && room === 0))) {
    return `it has room for ${room}${quota ? `, by ${quota.key ?? ''} of ResourceQuota ${quota.name ?? ''}` : ''}`;
  }
  const present =
    rejections.map(({ phrase = '' }) => `it ${phrase}`).join('; ') || (reasons?.join('; ') ?? 'not chosen');
  return [departureFrom(name, binding), present].filter(Boolean).join('; ');
}

/** Those that have a copy, or are to, come first. With no binding, the workload is a Namespace that goes everywhere. */
export function describeClusters(
  { destinations, copies }: WorkloadAssessment,
  binding: Binding | undefined,
  verdicts: readonly wire.ClusterVerdict[],
  remedyActionsOn: (cluster: string) => readonly string[] | undefined,
): ExplainedCluster[] {
  const copiesByName = new Map(copies.map((copy) => [copy.cluster, copy]));
  const verdictsByName = new Map(binding && verdicts.map((verdict) => [verdict.name ?? '', verdict]));
  const [wanted, shares] = [new Set(destinations), new Map(binding?.spec.clusters?.map((one) => [one.name, one]))];
  const isInvolved = ({ chosen, copy }: ExplainedCluster) => Number(chosen || copy !== undefined);
  return [...new Set([...destinations, ...copiesByName.keys(), ...verdictsByName.keys()])]
    .map((name) => {
      const copy = copiesByName.get(name);
      return {
        name,
        chosen: wanted.has(name),
        replicas: shares.get(name)?.replicas,
        verdict: binding
          ? verdictOn(name, binding, shares.has(name), verdictsByName.get(name))
          : 'every cluster gets a namespace',
        remedyActions: remedyActionsOn(name)?.slice(),
        copy: copy && describeCopy(copy),
      };
    })
    .sort((a, b) => isInvolved(b) - isInvolved(a) || compareText(a.name, b.name));
}
