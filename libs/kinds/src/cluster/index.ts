export { matchesAffinity } from './affinity.ts';
export {
  AGENT_LABEL,
  AGENT_NAMESPACE,
  agentLeaseName,
  AWAITING_APPROVAL,
  awaitsApproval,
  CLUSTER_NAMESPACE,
  lastContactWith,
  LeaseMark,
  takesNamespace,
} from './agent.ts';
export {
  credentialKeysOf,
  CREDENTIALS_EXPIRING,
  DEFAULT_TOKEN_LIFETIME_MS,
  EXPIRY_REASONS,
  type ExpiryReason,
  expiryReasonOf,
  IMPERSONATOR_NAME,
  MIN_TOKEN_LIFETIME_MS,
  TOKEN_LIFETIME,
} from './credentials.ts';
export { clusterOfNamespace, executionNamespace, isExecutionNamespace } from './execution-namespace.ts';
export {
  agentOf,
  type ApiEnablement,
  Cluster,
  CLUSTER_FINALIZER,
  type ClusterStatus,
  freeResourcesOf,
  isPull,
  isResponding,
  isUp,
  MAX_POD_RANGES,
  NODE_NAME,
  type NodeRoom,
  NOT_READY_TAINT,
  type Survey,
  surveySchema,
  SYSTEM_LABELS,
  type Taint,
  UNREACHABLE_TAINT,
} from './kind.ts';
export { CAPACITY_REFUSED, MAX_CAPACITY_ANNOTATION, maxCapacityIn, parseMaxCapacity } from './max-capacity.ts';
export { countByGrade } from './resource-models.ts';
export { CORDONED_TAINT, describeTaint, DRAINING_TAINT, firstExpiry, untoleratedTaint } from './taints.ts';
