// The state of a workload or a cluster, and why: the one source for the admin API, the commands and the console.
// It is pure, and makes no text. A reason is a code with its data, and whoever shows it puts it into words. Only what
// it says of services across clusters, registries, rival autoscalers and what holds up a drain has words, since several
// callers share them.
//
//   const { state, reasons } = assessWorkload({ workload, template, policy, binding, snapshot, works, ... });
//   // 'Blocked', [{ state: 'Blocked', code: 'AlreadyOnMember', clusters: ['east'], ... }]
export { rivalOf } from './autoscaling.ts';
export {
  assessCluster,
  CLUSTER_STATUSES,
  type ClusterAssessment,
  type ClusterStatus,
  healthOf,
  statusesOf,
} from './cluster.ts';
export { assessDrain, describeObstacle, type DrainProgress, isAwaitedByDrain, obstacleToDrain } from './drain.ts';
export { type Holding, holdingOn } from './holdings.ts';
export { type Miss, type NearMiss, nearMissOf } from './near-miss.ts';
export { assessPod, type ContainerAssessment, POD_STATES, type PodAssessment } from './pod.ts';
export { diagnoseService, type ServiceFinding } from './service/diagnose.ts';
export { diagnoseImport, lackingKind } from './service/imports.ts';
export { type Lag, serviceLags, sliceLags } from './service/lags.ts';
export { type Participants, participantsOf, type Skipped } from './service/participants.ts';
export { assessRegistry, type CacheState, isFailure, type KindOnCluster, type RegistryAssessment } from './registry.ts';
export { isAlike, likeliest, type UnknownCluster, unknownClustersIn } from './spelling.ts';
export { compareStates, type State, STATES } from './state.ts';
export { assessWorkload, type WorkloadAssessment } from './workload/assess.ts';
export type { Copy, CopyProblem } from './workload/copy.ts';
export { differencesOn } from './workload/differences.ts';
export type { Fleet, PodDependency, PolicyNearMiss, WorkloadInputs } from './workload/inputs.ts';
export { isWaitingFutile, type Misfit, type Reason, type ReasonCode, type Step } from './workload/reasons.ts';
