// Each cluster's part in a workload.
import {
  type Binding,
  type Cluster,
  clusterOf,
  compareText,
  conditionOf,
  destinationsOf,
  evictionFrom,
  isApplied,
  isConditionTrue,
  isRenderedFor,
  isTerminating,
  isUpAndRunning,
  listAt,
  numberAt,
  overridesAppliedTo,
  own,
  reportIn,
  SHARE_ANNOTATION,
  stringAt,
  type Work,
} from '@flotilla/model';
import type { ClusterStory, CopyStory } from './explanation.ts';
import type { Facts } from './facts.ts';

/** What the member's controller gives as the cause, if anything. */
function complaintIn(work: Work): string | undefined {
  const stuck = (work.status?.unschedulable ?? []).reduce((sum, { replicas }) => sum + replicas, 0);
  if (stuck > 0) return `${stuck} of its pods fit on no node`;
  const isTrouble = (one: unknown) =>
    /Fail|Error|Stalled/.test(stringAt(one, 'type') ?? '') === (stringAt(one, 'status') === 'True');
  const said = listAt(reportIn(work)?.status, 'conditions').filter(isTrouble);
  return said.map((one) => stringAt(one, 'message') ?? stringAt(one, 'reason')).findLast(Boolean);
}

function stateOf(work: Work, binding: Binding, cluster: Cluster | undefined): Pick<CopyStory, 'state' | 'message'> {
  const applied = conditionOf(work, 'Applied');
  if (!isConditionTrue(cluster ?? {}, 'Ready')) {
    return {
      state: 'Unknown',
      message: conditionOf(cluster ?? {}, 'Responding')?.message ?? 'it has not been probed yet',
    };
  }
  if (work.spec.suspendDispatching) return { state: 'Suspended' };
  if (isTerminating(work) || !destinationsOf(binding).includes(clusterOf(work))) return { state: 'Leaving' };
  if (applied?.status === 'False') {
    return { state: 'Failed', message: applied.message.replace(/^Failed to apply all manifests \(\d+\/\d+\): /, '') };
  }
  if (!isApplied(work) || !isRenderedFor(work, binding)) return { state: 'Pending' };
  if (isUpAndRunning(work)) return { state: 'Healthy' };
  return { state: reportIn(work)?.health === 'Unknown' ? 'Unknown' : 'Unhealthy', message: complaintIn(work) };
}

function copyOf(work: Work, binding: Binding, cluster: Cluster | undefined): CopyStory {
  const replicas = Number(own(work.metadata.annotations, SHARE_ANNOTATION)) || undefined;
  const { status } = reportIn(work) ?? {};
  const countsReplicas = replicas !== undefined && numberAt(status, 'replicas') !== undefined;
  const state = stateOf(work, binding, cluster);
  const readyReplicas =
    countsReplicas && state.state !== 'Unknown' ? (numberAt(status, 'readyReplicas') ?? 0) : undefined;
  return { ...state, replicas, readyReplicas, overrides: [...new Set(overridesAppliedTo(work))] };
}

/** The scheduler counts clusters, so its reasons are in the plural. */
const ofOneCluster = (reason: string): string => reason.replace(/^cluster\(s\) /, 'it ');

function verdictOn(name: string, binding: Binding, { verdicts }: Facts): string {
  if (binding.spec.clusters?.some((one) => one.name === name)) return 'chosen';
  const eviction = evictionFrom(binding, name);
  if (eviction) return `being left: ${eviction.message ?? 'its share is handed over'}`;
  if (destinationsOf(binding).includes(name)) return 'a workload there needs it';
  const verdict = verdicts.find((one) => one.name === name);
  if (verdict?.chosen) return 'it will be chosen at the next decision';
  const room =
    verdict?.room !== undefined && !isConditionTrue(binding, 'Scheduled') ? `it has room for ${verdict.room}` : '';
  return room || (verdict?.reasons?.map(ofOneCluster).join('; ') ?? 'not chosen');
}

/** Those that have a copy come first. */
export function clustersOf(facts: Facts): ClusterStory[] {
  const { binding, works, clusters, verdicts } = facts;
  if (!binding) return [];
  const destinations = destinationsOf(binding);
  const names = new Set([...destinations, ...works.map(clusterOf), ...verdicts.map(({ name = '' }) => name)]);
  const stories = [...names].map((name) => {
    const work = works.find((one) => clusterOf(one) === name);
    return {
      name,
      chosen: destinations.includes(name),
      replicas: binding.spec.clusters?.find((one) => one.name === name)?.replicas,
      verdict: verdictOn(name, binding, facts),
      copy:
        work &&
        copyOf(
          work,
          binding,
          clusters.find(({ metadata }) => metadata.name === name),
        ),
    };
  });
  const isInvolved = ({ chosen, copy }: ClusterStory) => Number(chosen || copy !== undefined);
  return stories.sort((a, b) => isInvolved(b) - isInvolved(a) || compareText(a.name, b.name));
}
