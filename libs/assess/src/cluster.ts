import {
  type Cluster,
  CORDONED_TAINT,
  CREDENTIALS_EXPIRING,
  DRAINING_TAINT,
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
  /** While it is not Ready, or does not answer: what it last reported is from this time or before. */
  readonly lastSeenAt?: string;
  /** How far someone has taken it out of service. */
  readonly closure?: 'Cordoned' | 'Draining';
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

function lastSeenAt(cluster: Cluster): string | undefined {
  if (cluster.status?.kubernetesVersion === undefined) return undefined;
  const failed = ['Responding', 'Ready']
    .flatMap((type) => conditionOf(cluster, type) ?? [])
    .filter(({ status }) => status !== 'True');
  return failed.map(({ lastTransitionTime }) => lastTransitionTime).sort()[0];
}

function closureOf({ spec }: Cluster): ClusterAssessment['closure'] {
  const has = (key: string) => spec.taints?.some((taint) => taint.key === key);
  return has(DRAINING_TAINT) ? 'Draining' : has(CORDONED_TAINT) ? 'Cordoned' : undefined;
}

export const assessCluster = (cluster: Cluster): ClusterAssessment => ({
  state: isConditionTrue(cluster, 'Ready') ? 'Ready' : 'NotReady',
  reason: reasonOf(cluster),
  probe: conditionOf(cluster, 'Responding')?.message,
  lastSeenAt: lastSeenAt(cluster),
  closure: closureOf(cluster),
  isTerminating: isTerminating(cluster),
  isPull: isPull(cluster) || undefined,
  credentialsWarning: credentialsWarningOf(cluster),
});

const HEALTHS = ['Ready', 'NotResponding', 'NotReady', 'Recovering'] as const;
type ClusterHealth = (typeof HEALTHS)[number];

/** It has exactly one of those of health. */
export const CLUSTER_STATUSES = [...HEALTHS, 'Cordoned', 'Draining', 'Drained', 'Terminating'] as const;
export type ClusterStatus = (typeof CLUSTER_STATUSES)[number];

export function healthOf({ state, reason }: ClusterAssessment): ClusterHealth {
  if (reason === 'Recovering') return reason;
  return state === 'Ready' && reason === 'ProbeFailed' ? 'NotResponding' : state;
}

/** What a person is shown, as in the STATUS of `kubectl get nodes`. */
export function statusesOf(
  cluster: ClusterAssessment,
  drain: { readonly remaining: number } | undefined,
): ClusterStatus[] {
  const closure = drain?.remaining === 0 ? 'Drained' : cluster.closure;
  return [
    healthOf(cluster),
    ...(closure ? ([closure] as const) : []),
    ...(cluster.isTerminating ? (['Terminating'] as const) : []),
  ];
}
