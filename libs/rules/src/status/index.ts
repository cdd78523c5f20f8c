// What a copy's status says, whatever its kind calls the fields.
export { hpaTargetsIn, isHpa } from './hpa.ts';
export {
  combinedJobStatus,
  isIndexedJob,
  isJob,
  jobFailureIn,
  jobFinishTimeIn,
  jobOutcomeIn,
  stoppedJobStatus,
  succeededIn,
} from './job.ts';
export {
  type CopyCount,
  type MemberReplicas,
  memberReplicasOf,
  type ScaledWorkload,
  scaleOf,
  type SyncObstacle,
} from './member-replicas.ts';
export { withProportionalCounts } from './proportional.ts';
export { compareReadiness, withCountsOf, withNothingReady } from './readiness.ts';
export { countsIn, countsOf, isUpAndRunning, type ReplicaCounts } from './replicas.ts';
export { type UnhealthyCause, whyUnhealthy } from './unhealthy.ts';
export { type StandardFault, standardFaultOf, standardStatusOf } from './standard.ts';
