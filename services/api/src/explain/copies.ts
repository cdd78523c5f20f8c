// Each cluster's part in a workload.
import { compareText, listAt, numberAt, own, stringAt } from '@flotilla/base/json';
import { type Binding, destinationsOf, evictionFrom } from '@flotilla/kinds/binding';
import type { Cluster } from '@flotilla/kinds/cluster';
import {
  clusterOf,
  isRenderedFor,
  manifestsOf,
  overridesAppliedTo,
  reportIn,
  SHARE_ANNOTATION,
  type Work,
} from '@flotilla/kinds/work';
import { conditionOf, generationOf, isConditionTrue, isTerminating } from '@flotilla/kube';
import { isUpAndRunning } from '@flotilla/rules/status';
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

interface Expectation {
  /** The cluster is one of the template's destinations. */
  readonly isWanted: boolean;
  /** The Work is of the template and the policies as they now are. What is said of any other is out of date. */
  readonly isCurrent: boolean;
}

function stateOf(
  work: Work,
  { isWanted, isCurrent }: Expectation,
  cluster: Cluster | undefined,
): Pick<CopyStory, 'state' | 'message'> {
  const applied = conditionOf(work, 'Applied');
  const isReady = isConditionTrue(cluster ?? {}, 'Ready');
  const silence = isReady
    ? undefined
    : (conditionOf(cluster ?? {}, 'Responding')?.message ?? 'it has not been probed yet');
  if (isTerminating(work)) return { state: 'Leaving', message: silence };
  if (!isReady && isWanted) return { state: 'Unknown', message: silence };
  if (work.spec.suspendDispatching) return { state: 'Suspended' };
  if (!isWanted) return { state: 'Leaving', message: silence };
  if (!isCurrent || applied?.observedGeneration !== generationOf(work)) return { state: 'Pending' };
  if (applied.status === 'False') {
    return { state: 'Failed', message: applied.message.replace(/^Failed to apply all manifests \(\d+\/\d+\): /, '') };
  }
  if (isUpAndRunning(work)) return { state: 'Healthy' };
  return { state: reportIn(work)?.health === 'Unknown' ? 'Unknown' : 'Unhealthy', message: complaintIn(work) };
}

/** How many replicas a copy is to have. An override, or an autoscaler on the member, can make that other than its share. */
export function replicasOf(work: Work): number | undefined {
  const share = Number(own(work.metadata.annotations, SHARE_ANNOTATION)) || undefined;
  const sent = numberAt(manifestsOf(work)[0], 'spec', 'replicas') ?? share;
  const running = sent && isUpAndRunning(work) ? numberAt(reportIn(work)?.status, 'replicas') : undefined;
  return share === undefined && !sent ? undefined : (running ?? sent);
}

export function copyOf(work: Work, expectation: Expectation, { clusters }: Facts): CopyStory {
  const cluster = clusters.find(({ metadata }) => metadata.name === clusterOf(work));
  const replicas = replicasOf(work);
  const { status } = reportIn(work) ?? {};
  const countsReplicas = replicas !== undefined && numberAt(status, 'replicas') !== undefined;
  const state = stateOf(work, expectation, cluster);
  const isHeard = state.state !== 'Unknown' && isConditionTrue(cluster ?? {}, 'Ready');
  const readyReplicas = countsReplicas && isHeard ? (numberAt(status, 'readyReplicas') ?? 0) : undefined;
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

/** Those that have a copy come first. With `awaitsDetector`, every copy is of an earlier template or policy. */
export function clustersOf(facts: Facts, awaitsDetector: boolean): ClusterStory[] {
  const { binding, works, outdated, verdicts } = facts;
  if (!binding) return [];
  const destinations = destinationsOf(binding);
  const names = new Set([...destinations, ...works.map(clusterOf), ...verdicts.map(({ name = '' }) => name)]);
  const stories = [...names].map((name) => {
    const work = works.find((one) => clusterOf(one) === name);
    const isWanted = destinations.includes(name);
    // After a fault no Work is rendered again, and each still tells the truth of its copy.
    const isRendered = work && (isRenderedFor(work, binding) || conditionOf(binding, 'Rendered') !== undefined);
    const isCurrent = isRendered === true && !awaitsDetector && !outdated.includes(name);
    return {
      name,
      chosen: isWanted,
      replicas: binding.spec.clusters?.find((one) => one.name === name)?.replicas,
      verdict: verdictOn(name, binding, facts),
      copy: work && copyOf(work, { isWanted, isCurrent }, facts),
    };
  });
  const isInvolved = ({ chosen, copy }: ClusterStory) => Number(chosen || copy !== undefined);
  return stories.sort((a, b) => isInvolved(b) - isInvolved(a) || compareText(a.name, b.name));
}
