// Every reason that a workload can have for its state. A `message` is its producer's, to be shown and never parsed.
import type {
  EvictingReason,
  QuotaExcess,
  QuotaLimit,
  RejectionCode,
  ReplicaRequirements,
  Wait,
} from '@flotilla/kinds/binding';
import type { NotPropagatedReason } from '@flotilla/kinds/template';
import type { DriftedField } from '@flotilla/kinds/work';
import type { ObjectReference } from '@flotilla/kube';
import type { CopyCount, SyncObstacle } from '@flotilla/rules/status';
import type { CredentialsWarning } from '../cluster.ts';
import type { Miss } from '../near-miss.ts';
import type { UnknownCluster } from '../spelling.ts';
import type { State } from '../state.ts';
import type { ApplyFailure, CopyProblem, StaleStatus } from './copy.ts';
import type { PodDependency, PolicyNearMiss } from './inputs.ts';

type Of<S extends State, Code extends string, Data = unknown> = Readonly<{ state: S; code: Code } & Data>;

interface OnClusters {
  clusters: readonly string[];
}

/** What a service has to do next. */
export type Step = Readonly<
  | { service: 'detector'; action: 'Snapshot' }
  | { service: 'detector'; action: 'Claim'; policy: ObjectReference }
  | { service: 'scheduler'; action: 'Schedule' }
  | { service: 'network'; action: 'Dispatch' }
  | ({ service: 'binding'; action: 'Render' } & OnClusters)
  | ({ service: 'binding' | 'executor' | 'gateway'; action: 'Send' } & OnClusters)
>;

type ProgressReason =
  | Of<'Healthy', 'Healthy', OnClusters>
  | Of<'Progressing', 'InProgress', { step: Step }>
  | Of<'Blocked', 'ServiceDown', { step: Step }>;

type ClaimReason =
  | Of<'NotPropagated', 'NotFound', { namesakes: readonly ObjectReference[] }>
  | Of<'Progressing', 'Deleting', { finalizers: readonly string[] }>
  // A Namespace can be excluded only from going to every cluster by itself, and a policy may then still have it.
  | Of<'NotPropagated', 'Excluded', { why: string; from: 'Policies' | 'EveryCluster'; nearMiss?: PolicyNearMiss }>
  | Of<'NotPropagated', 'Released' | 'NoPolicy' | Miss['code'], { nearMiss?: PolicyNearMiss }>
  | Of<'Blocked', NotPropagatedReason, { policy: ObjectReference; message: string }>
  | Of<'Blocked', 'LazyPolicy', { policy: ObjectReference }>;

/** A cause for which no cluster fits. A taint that only says that the cluster is down counts as ClusterNotReady. */
export type Misfit = RejectionCode | 'ClusterNotReady';

/** What a workload asks for, and how many more of its replicas there is room for. */
interface Shortfall {
  readonly replicas: number;
  readonly requirements?: ReplicaRequirements;
  readonly available: number;
  readonly quotas?: readonly QuotaLimit[];
}

/** `Evicting` stands for a reason that this version does not know. */
export type EvictionWait = Of<'Blocked' | 'Progressing' | 'Healthy', EvictingReason | 'Evicting', { message: string }>;

type PlacementReason =
  // Healthy if something else has placed it.
  | Of<'Blocked' | 'Healthy', 'SchedulingSuspended' | 'OtherScheduler', { why: string }>
  | Of<'Blocked', 'NoClusters', { message: string }>
  | Of<'Blocked', 'NoClusterFit', { message: string; unknown: readonly UnknownCluster[]; misfits: readonly Misfit[] }>
  | Of<'Blocked', 'Unschedulable', { message: string; shortfall?: Shortfall }>
  | Of<'Blocked', 'QuotaExceeded', { excess: QuotaExcess; refused: 'Placement' | 'Growth' | 'Edit' }>
  | Of<'Healthy', 'ScaledToZero'>
  | EvictionWait;

interface OfRollout {
  revision: number;
  message: string;
  /** The policy of its release, if it is part of one. */
  release?: string;
}

type TimingReason =
  | Of<'Blocked', 'RolloutHalted' | 'RolloutUndone' | 'RolloutPaused' | 'RolloutAwaitingApproval', OfRollout>
  | Of<'Progressing', 'RolloutProgressing' | 'RolloutSoaking' | 'RolloutAwaitingWindow', OfRollout>
  | Of<'Progressing', 'ReleaseGathering', { release: string }>
  | Of<'Healthy', 'OverridesUndone'>
  | Of<'Healthy', 'Retained', OnClusters & { isDeleted: boolean; binding: string }>
  | Of<'Progressing', 'AwaitingWindow', OnClusters & { wait: Wait }>
  | Of<'Blocked' | 'Progressing', 'AwaitingObject', OnClusters & { wait: Wait }>;

type DeliveryReason =
  | Of<'Blocked', 'RenderFailed', { message: string }>
  | Of<'Blocked', 'DeliveredByAnother', { message: string; binding: string; isNamespace: boolean }>
  | Of<'Healthy', 'CredentialsExpiring', { cluster: string; warning: CredentialsWarning }>
  | Of<'Blocked', 'DispatchingSuspended', OnClusters>
  | Of<'Blocked', 'ClusterNotReady', OnClusters & { problem: CopyProblem }>
  | Of<'Progressing', 'AwaitingReadiness', OnClusters>
  | Of<'Blocked', ApplyFailure['code'], OnClusters & { problem: ApplyFailure }>
  | Of<'Unhealthy', 'MissingDependency', OnClusters & { dependency: PodDependency }>
  // Its pods start later, so only then will it show whether the members have their own.
  | Of<'Healthy', 'DependencyNotSent', OnClusters & { dependency: PodDependency }>
  // The members say that they lack it. The control plane may know why.
  | Of<'Unhealthy', 'MissingDependency', OnClusters & { missing: ObjectReference; dependency?: PodDependency }>
  | Of<'Blocked', StaleStatus['code'], OnClusters & { problem: StaleStatus }>
  | Of<'Unhealthy', 'NotDispatched', { message: string }>
  | Of<'Unhealthy', 'CopyDeleted', OnClusters>
  | Of<'Unhealthy', 'NotHealthy', OnClusters & { problem?: CopyProblem }>
  | Of<'Progressing', 'HealthUnknown', OnClusters>;

type DifferenceReason =
  | Of<'Blocked', 'FieldContested' | 'FieldsDropped', OnClusters & { fields: readonly DriftedField[] }>
  | Of<'Healthy', 'Drifted', OnClusters & { fields: readonly DriftedField[] }>
  | Of<'Healthy', 'ScaledByMember', OnClusters>
  | Of<'Healthy', 'ReplicasSynced', { copies: readonly CopyCount[] }>
  | Of<'Healthy', 'ReplicasNotSynced', { obstacle: SyncObstacle }>;

type JobReason =
  | Of<'Healthy', 'JobComplete' | 'JobPinned', OnClusters>
  | Of<'Unhealthy', 'JobFailed', OnClusters & { message?: string }>
  | Of<'Healthy', 'JobContinued', { cluster: string; name: string; completions: number }>;

export type Reason =
  ProgressReason | ClaimReason | PlacementReason | TimingReason | DeliveryReason | DifferenceReason | JobReason;
export type ReasonCode = Reason['code'];

const FINAL_CODES: readonly ReasonCode[] = [
  'RolloutHalted',
  'RolloutUndone',
  'LazyPolicy',
  'AlreadyOnMember',
  'ImmutableChange',
  'FieldContested',
  'CopyDeleted',
  'JobFailed',
];

/** Other obstacles can pass: room is freed, a cluster returns, someone approves. */
export const isWaitingFutile = (state: State, code: ReasonCode): boolean =>
  state === 'NotPropagated' || FINAL_CODES.includes(code);
