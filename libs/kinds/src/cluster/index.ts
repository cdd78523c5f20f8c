export { matchesAffinity } from './affinity.ts';
export {
  credentialKeysOf,
  CREDENTIALS_EXPIRING,
  DEFAULT_TOKEN_LIFETIME_MS,
  EXPIRY_REASONS,
  type ExpiryReason,
  expiryReasonOf,
  MIN_TOKEN_LIFETIME_MS,
  TOKEN_LIFETIME,
} from './credentials.ts';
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
