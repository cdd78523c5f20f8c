// What a Cluster says of its tokens, and when they next need looking at.
import { timestamp } from '@flotilla/base';
import {
  Cluster,
  CREDENTIALS_EXPIRING,
  EXPIRY_REASONS,
  type ExpiryReason,
  expiryReasonOf,
} from '@flotilla/kinds/cluster';
import { conditionOf, conditionsWith, type ConditionUpdate, keyOf, warningEvent } from '@flotilla/kube';
import type { Effect } from '@flotilla/runtime';
import { put } from '@flotilla/store';
import type { ExpiringToken } from './token.ts';

export interface CheckedToken extends ExpiringToken {
  /** Why the last attempt to renew it failed, if it did. */
  readonly failure?: string;
}

interface Warning {
  readonly reason: ExpiryReason;
  readonly message: string;
}

function warningAbout({ secret, expiresAt, dueAt, renewal, failure }: CheckedToken, now: number): Warning | undefined {
  const obstacle = 'obstacle' in renewal ? renewal.obstacle : undefined;
  // A new token is good, even if the member's clock is so far behind that it looks old.
  if (now < dueAt || (obstacle ?? failure) === undefined) return undefined;
  const isExpired = now >= expiresAt;
  const end = `the token in Secret ${keyOf(secret.metadata)} ${isExpired ? 'expired' : 'expires'} at ${timestamp(expiresAt)}`;
  return {
    reason: isExpired ? 'Expired' : obstacle ? 'NotRenewable' : 'RenewalFailed',
    message: obstacle ? `${end}, and is not renewed: ${obstacle}` : `${end}, and renewing it failed: ${failure ?? ''}`,
  };
}

function conditionFor(tokens: readonly CheckedToken[], now: number): ConditionUpdate {
  const type = CREDENTIALS_EXPIRING;
  const [mostSevere] = tokens
    .flatMap((token) => warningAbout(token, now) ?? [])
    .sort((a, b) => EXPIRY_REASONS.indexOf(a.reason) - EXPIRY_REASONS.indexOf(b.reason));
  if (mostSevere) return { type, status: 'True', ...mostSevere };
  return tokens.some(({ renewal }) => 'obstacle' in renewal)
    ? { type, status: 'False', reason: 'NotYetDue', message: 'a token will have to be replaced before it expires' }
    : { type, status: 'False', reason: 'SelfRenewing', message: 'tokens are renewed before they expire' };
}

/** A cluster whose tokens never expire has neither the time nor the condition. */
function withExpiry(cluster: Cluster, tokens: readonly CheckedToken[], now: number): Cluster {
  const { status } = cluster;
  if (tokens.length > 0) {
    const credentials = { expirationTime: timestamp(Math.min(...tokens.map(({ expiresAt }) => expiresAt))) };
    return {
      ...cluster,
      status: { ...status, credentials, conditions: conditionsWith(cluster, now, conditionFor(tokens, now)) },
    };
  }
  if (!status?.credentials) return cluster;
  const conditions = status.conditions?.filter(({ type }) => type !== CREDENTIALS_EXPIRING);
  return { ...cluster, status: { ...status, credentials: undefined, conditions } };
}

export function planCredentials(cluster: Cluster, tokens: readonly CheckedToken[], now: number) {
  const updated = withExpiry(cluster, tokens, now);
  const [reason, { message = '' } = {}] = [expiryReasonOf(updated), conditionOf(updated, CREDENTIALS_EXPIRING)];
  const effects: Effect[] = updated === cluster ? [] : [put(Cluster, cluster, updated)];
  if (reason && reason !== expiryReasonOf(cluster)) {
    effects.push(warningEvent(cluster, reason === 'Expired' ? 'CredentialsExpired' : CREDENTIALS_EXPIRING, message));
  }
  const againAt = Math.min(...tokens.flatMap(({ dueAt, expiresAt }) => [dueAt, expiresAt]).filter((at) => at > now));
  return { updated, effects, againAt };
}
