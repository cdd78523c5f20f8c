export { matchesAffinity } from './affinity.ts';
export { clusterOfNamespace, executionNamespace, isExecutionNamespace } from './execution-namespace.ts';
export {
  type ApiEnablement,
  Cluster,
  CLUSTER_FINALIZER,
  type ClusterStatus,
  freeResourcesOf,
  isResponding,
  isUp,
  NODE_NAME,
  type NodeRoom,
  NOT_READY_TAINT,
  SYSTEM_LABELS,
  type Taint,
} from './kind.ts';
export { countByGrade } from './resource-models.ts';
export { describeTaint, firstExpiry, untoleratedTaint } from './taints.ts';
