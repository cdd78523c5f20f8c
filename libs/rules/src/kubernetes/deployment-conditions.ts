// Available and Progressing for a Deployment as a whole, with the reasons that kubectl, Helm and Flux look for.
import type { JsonObject } from '@flotilla/base/json';
import type { ClusterReport } from '@flotilla/kinds/binding';
import { conditionIn, rebuilt } from '../shared/conditions.ts';
import type { Tally } from '../shared/folds.ts';
import { isCaughtUp } from '../shared/generations.ts';
import { countAt, textAt } from '../shared/paths.ts';

const ROLLED_OUT = 'NewReplicaSetAvailable';

const condition = (type: string, isTrue: boolean, reason: string, message: string) => ({
  type,
  status: isTrue ? 'True' : 'False',
  reason,
  message,
});

const namesOf = (reports: readonly ClusterReport[]) => reports.map(({ clusterName }) => clusterName).join(', ');

/** What its counts say, for a cluster that reports no conditions. */
function hasAllAvailable({ status }: ClusterReport, { template }: Tally): boolean {
  const replicas = countAt(status, 'replicas');
  const wantsNone = countAt(template, 'spec.replicas') === 0;
  return status !== undefined && (replicas > 0 || wantsNone) && countAt(status, 'availableReplicas') >= replicas;
}

const isNowhere = ({ reports, template }: Tally) => reports.length === 0 && countAt(template, 'spec.replicas') > 0;

function availability(tally: Tally): JsonObject {
  const lacking = tally.reports.filter((report) => {
    const condition = conditionIn(report.status, 'Available');
    return condition ? condition.status !== 'True' : !hasAllAvailable(report, tally);
  });
  if (isNowhere(tally)) return condition('Available', false, 'MinimumReplicasUnavailable', 'It is on no cluster.');
  return lacking.length > 0
    ? condition(
        'Available',
        false,
        'MinimumReplicasUnavailable',
        `It lacks minimum availability on ${namesOf(lacking)}.`,
      )
    : condition('Available', true, 'MinimumReplicasAvailable', 'It has minimum availability on every cluster.');
}

function progress(tally: Tally): JsonObject {
  const { reports, template } = tally;
  const progressOf = ({ status }: ClusterReport) => conditionIn(status, 'Progressing');
  // A deadline that the last revision missed says nothing of this one.
  const stuck = reports.filter((report) => isCaughtUp(report, template) && progressOf(report)?.status === 'False');
  if (stuck[0]) {
    const messages = stuck.map((report) => `${report.clusterName}: ${textAt(progressOf(report), 'message')}`);
    return condition('Progressing', false, textAt(progressOf(stuck[0]), 'reason'), messages.join(' '));
  }
  const isRolledOut = (report: ClusterReport) =>
    progressOf(report)
      ? progressOf(report)?.reason === ROLLED_OUT
      : hasAllAvailable(report, tally) &&
        countAt(report.status, 'updatedReplicas') >= countAt(report.status, 'replicas');
  const behind = reports.filter((report) => !isCaughtUp(report, template) || !isRolledOut(report));
  if (isNowhere(tally)) return condition('Progressing', true, 'ReplicaSetUpdated', 'It is waiting for a cluster.');
  return behind.length > 0
    ? condition('Progressing', true, 'ReplicaSetUpdated', `It is rolling out on ${namesOf(behind)}.`)
    : condition('Progressing', true, ROLLED_OUT, 'It has rolled out on every cluster.');
}

export const deploymentConditions = rebuilt(
  (tally) => [availability(tally), progress(tally)],
  'lastUpdateTime',
  'lastTransitionTime',
);
