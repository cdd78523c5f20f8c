// The tokens by which the control plane acts on a member in Push mode, and what a Cluster says of their end.
import { conditionOf, keyOf } from '@flotilla/kube';
import type { Cluster } from './kind.ts';

/** On a Cluster's Secret: its token is to be renewed, and each new one is asked to last this long, such as `24h`. */
export const TOKEN_LIFETIME = 'flotilla.dev/token-lifetime';
/** Long enough for an outage over a weekend, and for last night's backup. */
export const DEFAULT_TOKEN_LIFETIME_MS = 7 * 24 * 3_600_000;
/** Kubernetes issues none that is shorter. */
export const MIN_TOKEN_LIFETIME_MS = 10 * 60_000;

export const CREDENTIALS_EXPIRING = 'CredentialsExpiring';
/** The reasons for which that condition is true, the most severe first. */
export const EXPIRY_REASONS = ['Expired', 'RenewalFailed', 'NotRenewable'] as const;
export type ExpiryReason = (typeof EXPIRY_REASONS)[number];

export function expiryReasonOf(cluster: Cluster): ExpiryReason | undefined {
  const condition = conditionOf(cluster, CREDENTIALS_EXPIRING);
  return EXPIRY_REASONS.find((reason) => condition?.status === 'True' && condition.reason === reason);
}

/** The keys of the Secrets that hold its tokens, the executor's first. */
export const credentialKeysOf = ({ spec }: Cluster): string[] => [
  ...new Set([spec.secretRef, spec.impersonatorSecretRef].flatMap((name) => (name ? keyOf(name) : []))),
];

/** Of the account on a member by which the proxy acts as its callers, and of that account's role and binding. */
export const IMPERSONATOR_NAME = 'karmada-impersonator';
