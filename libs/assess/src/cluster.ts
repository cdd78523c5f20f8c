import {
  type Cluster,
  CREDENTIALS_EXPIRING,
  type ExpiryReason,
  expiryReasonOf,
  isPull,
  isResponding,
} from '@flotilla/kinds/cluster';
import { conditionOf, isConditionTrue, isTerminating } from '@flotilla/kube';

/** A token of the cluster's that someone has to renew. */
export interface CredentialsWarning {
  readonly reason: ExpiryReason;
  /** In the executor's words. */
  readonly message: string;
}

export interface ClusterAssessment {
  readonly state: 'Ready' | 'NotReady';
  /** The state follows the probes only after a threshold, so for a while the two can differ. */
  readonly reason: 'Ready' | 'NotProbed' | 'ProbeFailed' | 'Recovering';
  /** The result of the last probe, in the executor's words. */
  readonly probe?: string;
  readonly isTerminating: boolean;
  /** An agent delivers to it, by way of the gateway. */
  readonly isPull?: true;
  readonly credentialsWarning?: CredentialsWarning;
}

function reasonOf(cluster: Cluster): ClusterAssessment['reason'] {
  if (!isResponding(cluster)) return 'ProbeFailed';
  if (isConditionTrue(cluster, 'Ready')) return 'Ready';
  return conditionOf(cluster, 'Responding') ? 'Recovering' : 'NotProbed';
}

function credentialsWarningOf(cluster: Cluster): CredentialsWarning | undefined {
  const reason = expiryReasonOf(cluster);
  return reason && { reason, message: conditionOf(cluster, CREDENTIALS_EXPIRING)?.message ?? '' };
}

export const assessCluster = (cluster: Cluster): ClusterAssessment => ({
  state: isConditionTrue(cluster, 'Ready') ? 'Ready' : 'NotReady',
  reason: reasonOf(cluster),
  probe: conditionOf(cluster, 'Responding')?.message,
  isTerminating: isTerminating(cluster),
  isPull: isPull(cluster) || undefined,
  credentialsWarning: credentialsWarningOf(cluster),
});
