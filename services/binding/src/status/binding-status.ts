// From what the Works report to what the binding says.
import { compareText } from '@flotilla/base/json';
import {
  type Binding,
  type ClusterReport,
  describeWait,
  destinationsOf,
  isIdleOn,
  isLeftBehind,
} from '@flotilla/kinds/binding';
import { clusterOf, isApplied, isRenderedFor, reportIn, type Work } from '@flotilla/kinds/work';
import { conditionOf, type ConditionUpdate, generationOf, keyOf } from '@flotilla/kube';
import { renderFaultOf } from '../works/record.ts';
import { asUnreachable } from './template-status.ts';

/** After a refused write the copy runs on as it was, and its status counts. */
function reportOf(work: Work): ClusterReport {
  const condition = conditionOf(work, 'Applied');
  const applied = condition?.status === 'True';
  const { status, health = 'Unknown' } = (condition && reportIn(work)) ?? {};
  return {
    clusterName: clusterOf(work),
    applied,
    appliedMessage: applied ? undefined : condition?.message,
    status,
    health,
  };
}

/** In order of cluster. One that is `awaited` and has no Work yet is there too, with nothing to report. */
export function reportsOf(
  works: readonly Work[],
  isReady: (cluster: string) => boolean,
  awaited: readonly string[] = [],
): ClusterReport[] {
  const reports = works.map((work) => {
    const [report, staleSince] = [reportOf(work), reportIn(work)?.stale?.since];
    if (!isReady(report.clusterName)) return asUnreachable(report);
    return staleSince ? { ...asUnreachable(report), staleSince } : report;
  });
  const silent = new Set(awaited.filter((name) => !reports.some(({ clusterName }) => clusterName === name)));
  const blanks = [...silent].map((clusterName) => ({ clusterName, applied: false, health: 'Unknown' }) as const);
  return [...reports, ...blanks].sort((a, b) => compareText(a.clusterName, b.clusterName));
}

interface Delivery {
  readonly works: readonly Work[];
  readonly hasTemplate: boolean;
  /** The clusters to which something else already delivers the same object. */
  readonly contested: readonly string[];
}

/** True only once every cluster has the binding as it now stands. */
export function fullyApplied(binding: Binding, { works, hasTemplate, contested }: Delivery): ConditionUpdate {
  const { resource } = binding.spec;
  const clusters = destinationsOf(binding).filter((name) => !isIdleOn(binding, name));
  const condition = (status: 'True' | 'False', reason: string, message: string) =>
    ({ type: 'FullyApplied', status, reason, message, observedGeneration: generationOf(binding) }) as const;
  const subject = `${resource.kind} ${keyOf(resource)}`;

  if (!hasTemplate) {
    return condition('False', 'TemplateNotFound', `${subject} does not exist here, or may not be propagated`);
  }
  const fault = renderFaultOf(binding);
  if (fault) return condition('False', 'RenderFailed', fault);
  if (contested.length > 0) {
    return condition(
      'False',
      'DeliveredByAnother',
      `Another Work already delivers ${subject} to ${contested.join(', ')}`,
    );
  }
  if (isLeftBehind(binding)) {
    return condition(
      'False',
      'Retained',
      `${subject} is no longer wanted, and is kept only for the revisions that need it`,
    );
  }
  const { rollout, waiting = [] } = binding.status ?? {};
  if (waiting.length > 0) {
    const parts = waiting.map((wait) => `On ${wait.clusters.join(', ')} it waits for ${describeWait(wait)}`);
    return condition('False', 'Waiting', parts.join('. '));
  }
  if (rollout?.gathering) return condition('False', 'HeldByRollout', 'Its release is gathering changes');
  if (rollout?.phase === 'Undone') return condition('False', 'HeldByRollout', rollout.message);
  const behind =
    rollout?.clusters?.filter(({ revision }) => revision !== rollout.revision).map(({ name }) => name) ?? [];
  if (behind.length > 0) {
    return condition('False', 'HeldByRollout', `The rollout has not yet reached ${behind.join(', ')}`);
  }
  const done = new Set(works.filter((work) => isRenderedFor(work, binding) && isApplied(work)).map(clusterOf));
  return (clusters.length > 0 || binding.status?.job?.outcome) && clusters.every((name) => done.has(name))
    ? condition('True', 'FullyAppliedSuccess', 'All works have been successfully applied')
    : condition('False', 'FullyAppliedFailed', 'Failed to apply all works, see status.aggregatedStatus for details');
}
