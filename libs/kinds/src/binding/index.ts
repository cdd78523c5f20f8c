export { dependenciesIn, type Dependency, distinctDependencies } from './dependency.ts';
export {
  type Displacement,
  EVICTING,
  EVICTING_REASONS,
  type EvictingReason,
  EvictionReason,
  type EvictionTask,
  NEEDS_ATTENTION,
} from './eviction.ts';
export {
  IN_FLIGHT_TIMEOUT_MS,
  mayBeInFlight,
  type PodGroup,
  podSetsOf,
  podsOf,
  type Reservation,
  unitsInFlight,
} from './in-flight.ts';
export { clustersKeeping, hasFinishedOn, type JobOutcome, type JobPart, type JobProgress, partsOn } from './job.ts';
export {
  BINDING_KINDS,
  bindingIdOf,
  bindingKindOf,
  ClusterResourceBinding,
  kindBoundBy,
  originOf,
  ResourceBinding,
  withOrigin,
  withoutProposal,
  withTemplateOf,
} from './kind.ts';
export {
  type Binding,
  type ClusterReport,
  type Component,
  componentsSchema,
  healthSchema,
  type QuotaExcess,
  type ReplicaRequirements,
  requirementsSchema,
  type TargetCluster,
} from './schema.ts';
export { awaitsSnapshot, isEditRefused, resized, type Size, sizeIn } from './resize.ts';
export { isLeftBehind, leftBehind, retained, takenBack } from './retention.ts';
export {
  type ClusterProgress,
  type RolloutStatus,
  rolloutStatusSchema,
  stagedBy,
  type StageProgress,
  Steering,
} from './rollout.ts';
export { isScaledByMembers, withScaledByMembers } from './scaled-by-members.ts';
export {
  APPLIED_PLACEMENT,
  awaitsDecision,
  isPlaced,
  QUOTA_EXCEEDED,
  type RejectionCode,
  whyNotScheduled,
} from './scheduling.ts';
export {
  destinationsOf,
  evictionFrom,
  isComposite,
  isDivided,
  isDivisible,
  isIdleOn,
  isSuspendedOn,
  shareOf,
  unprovedClustersOf,
} from './shares.ts';
export { describeWait, isLasting, type Wait } from './waiting.ts';
export { describeQuotaLimits, type QuotaLimit } from './quota-limit.ts';
