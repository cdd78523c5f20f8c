// The state of the object that one Work keeps on its member.
import {
  APPLY_ERROR_REASONS,
  type ApplyErrorReason,
  clusterOf,
  type ManifestStatus,
  reportIn,
  shareIn,
  type Work,
} from '@flotilla/kinds/work';
import { conditionOf, generationOf, isTerminating } from '@flotilla/kube';
import { ageOf } from '@flotilla/kube/kind';
import {
  countsOf,
  isUpAndRunning,
  type ReplicaCounts,
  type UnhealthyCause,
  whyUnhealthy,
} from '@flotilla/rules/status';
import type { ClusterAssessment } from '../cluster.ts';
import type { Fleet } from './inputs.ts';

export interface ApplyFailure {
  readonly code: ApplyErrorReason | 'RefusedByMember';
  /** The whole of the Work's `Applied` message. */
  readonly message: string;
  /** Only what the errors said, where they are recorded. */
  readonly cause: string;
}

/** The member lacks ConfigMaps or Secrets that its pods need. Those that already run may not have noticed. */
interface MissingConfiguration {
  readonly code: 'MissingConfiguration';
  readonly objects: NonNullable<ManifestStatus['missing']>;
}

/** The cluster is Ready, but the copy has not been seen, or not been interpreted, since this time. */
export interface StaleStatus {
  readonly code: 'StatusStale' | 'InterpreterUnavailable';
  readonly since: string;
  /** As kubectl prints one. */
  readonly age: string;
  readonly message: string;
}

export type CopyProblem =
  | ApplyFailure
  | UnhealthyCause
  | StaleStatus
  | MissingConfiguration
  | { readonly code: 'CopyDeleted' }
  | { readonly code: 'ClusterNotReady'; readonly probe?: string }
  | { readonly code: 'AwaitingReadiness' };

type CopyState =
  | { readonly state: 'Healthy' | 'Pending' | 'Suspended'; readonly problem?: undefined }
  | { readonly state: 'Failed'; readonly problem: ApplyFailure }
  | { readonly state: 'Unhealthy' | 'Unknown' | 'Leaving'; readonly problem?: CopyProblem };

export type Copy = CopyState & {
  readonly cluster: string;
  readonly work: Work;
  /** How many it is to have. An override, or an autoscaler on the member, can make that other than its share. */
  readonly replicas?: number;
  readonly readyReplicas?: number;
  /** In place of `readyReplicas`, while the copy cannot be seen. */
  readonly lastSeen?: { readonly time: string; readonly replicas?: number; readonly readyReplicas?: number };
};

interface Expectation {
  /** The cluster is one of the workload's destinations. */
  readonly isWanted: boolean;
  /** The Work is of the template and the policies as they now are. Any other's report is out of date. */
  readonly isCurrent: boolean;
}

/** A Work that version 0.1.0 last tried has no `applyErrors`, and is taken to be refused until its next try. */
function failureOf({ status }: Work, message: string): ApplyFailure {
  const errors = status?.applyErrors ?? [];
  const code = APPLY_ERROR_REASONS.find((one) => errors.some(({ reason }) => reason === one)) ?? 'RefusedByMember';
  return { code, message, cause: errors.map((error) => error.message).join('; ') || message };
}

const stalenessOf = (
  { since, message, awaitsInterpreter }: NonNullable<ManifestStatus['stale']>,
  now: number,
): StaleStatus => ({
  code: awaitsInterpreter ? 'InterpreterUnavailable' : 'StatusStale',
  since,
  age: ageOf(since, now),
  message,
});

function stateOf(
  work: Work,
  { isWanted, isCurrent }: Expectation,
  outage: CopyProblem | undefined,
  now: number,
): CopyState {
  if (isTerminating(work)) return { state: 'Leaving', problem: outage };
  if (outage && isWanted) return { state: 'Unknown', problem: outage };
  // A suspended cluster keeps its copy through a move.
  if (work.spec.suspendDispatching) return { state: 'Suspended' };
  if (!isWanted) return { state: 'Leaving', problem: outage };
  const [applied, { stale, missing, drifted } = {}] = [conditionOf(work, 'Applied'), reportIn(work)];
  // An edit may be waiting for the interpreter too.
  if (stale?.awaitsInterpreter) return { state: 'Unknown', problem: stalenessOf(stale, now) };
  if (!isCurrent || applied?.observedGeneration !== generationOf(work)) return { state: 'Pending' };
  if (applied.status === 'False') return { state: 'Failed', problem: failureOf(work, applied.message) };
  if (stale) return { state: 'Unknown', problem: stalenessOf(stale, now) };
  if (drifted?.deleted) return { state: 'Unhealthy', problem: { code: 'CopyDeleted' } };
  if (missing) return { state: 'Unhealthy', problem: { code: 'MissingConfiguration', objects: missing } };
  if (isUpAndRunning(work)) return { state: 'Healthy' };
  return { state: reportIn(work)?.health === 'Unknown' ? 'Unknown' : 'Unhealthy', problem: whyUnhealthy(work) };
}

function replicasOf(work: Work, { desired, current }: ReplicaCounts): number | undefined {
  if (!desired) return shareIn(work) === undefined ? undefined : desired;
  return isUpAndRunning(work) ? (current ?? desired) : desired;
}

function outageOf(cluster: ClusterAssessment | undefined): CopyProblem | undefined {
  if (cluster?.state === 'Ready') return undefined;
  return cluster?.reason === 'Recovering'
    ? { code: 'AwaitingReadiness' }
    : { code: 'ClusterNotReady', probe: cluster?.probe };
}

/** `lostAt` is when its whole cluster was last seen, if that is not Ready. */
function lastSeenOf(work: Work, { current, ready }: ReplicaCounts, lostAt: string | undefined): Copy['lastSeen'] {
  const report = reportIn(work);
  const [time] = [lostAt, report?.stale?.since].filter((one) => one !== undefined).sort();
  return report && time ? { time, replicas: current, readyReplicas: ready } : undefined;
}

export function assessCopy(work: Work, expectation: Expectation, { clusters, now }: Fleet): Copy {
  const cluster = clusterOf(work);
  const outage = outageOf(clusters.get(cluster));
  const state = stateOf(work, expectation, outage, now);
  const counts = countsOf(work);
  const replicas = replicasOf(work, counts);
  const isCounted = replicas !== undefined && !outage && state.state !== 'Unknown' && !reportIn(work)?.stale;
  const lastSeen = lastSeenOf(work, replicas === undefined ? {} : counts, outage && clusters.get(cluster)?.lastSeenAt);
  return { cluster, work, replicas, readyReplicas: isCounted ? counts.ready : undefined, lastSeen, ...state };
}
