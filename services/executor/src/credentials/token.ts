// A token that expires, as a Cluster's Secret holds it.
import { parseDuration } from '@flotilla/base';
import { objectAt, own } from '@flotilla/base/json';
import {
  type Cluster,
  credentialKeysOf,
  DEFAULT_TOKEN_LIFETIME_MS,
  isPull,
  MIN_TOKEN_LIFETIME_MS,
  TOKEN_LIFETIME,
} from '@flotilla/kinds/cluster';
import { isOwnedBy, type KubeObject, type ObjectName } from '@flotilla/kube';
import { claimsOf, secretField } from '@flotilla/kube-client';

/** Early, since what is left of a token's life is the longest outage that the control plane can come back from. */
const RENEWED_AFTER = 1 / 3;
/** The end of a token that nothing renews is announced for this part of its life, and no longer than the limit. */
const WARNED_FOR = 1 / 3;
const MAX_WARNING_MS = 30 * 24 * 3_600_000;

export interface Renewal {
  readonly account: ObjectName;
  readonly lifetimeMs: number;
}

export interface ExpiringToken {
  readonly secret: KubeObject;
  readonly expiresAt: number;
  /** From this time it is to be renewed, or else warned of. */
  readonly dueAt: number;
  /** How to get the next one, or why that is not done. */
  readonly renewal: Renewal | { readonly obstacle: string };
}

/** Someone else's token may be meant to end, or be replaced by another tool. A Secret that `join` made is owned by its Cluster. */
function renewalOf(cluster: Cluster, secret: KubeObject, account: ObjectName | undefined): ExpiringToken['renewal'] {
  if (!account) return { obstacle: "it is not a ServiceAccount's" };
  const asked = own(secret.metadata.annotations, TOKEN_LIFETIME);
  if (asked === undefined) {
    return isOwnedBy(secret, cluster)
      ? { account, lifetimeMs: DEFAULT_TOKEN_LIFETIME_MS }
      : { obstacle: `the Secret has no annotation ${TOKEN_LIFETIME}` };
  }
  const lifetimeMs = parseDuration(asked) ?? 0;
  return lifetimeMs >= MIN_TOKEN_LIFETIME_MS
    ? { account, lifetimeMs }
    : { obstacle: `${TOKEN_LIFETIME} must be a duration of 10m or more, such as 24h` };
}

export function expiringTokenIn(cluster: Cluster, secret: KubeObject): ExpiringToken | undefined {
  const { account, expiresAt, issuedAt = 0 } = claimsOf(secretField(secret, 'token'));
  if (expiresAt === undefined) return undefined;
  const [renewal, lifeMs] = [renewalOf(cluster, secret, account), expiresAt - issuedAt];
  const dueAt =
    'obstacle' in renewal
      ? expiresAt - Math.min(lifeMs * WARNED_FOR, MAX_WARNING_MS)
      : issuedAt + lifeMs * RENEWED_AFTER;
  return { secret, expiresAt, dueAt: Math.ceil(dueAt), renewal };
}

export const expiringTokensOf = (
  cluster: Cluster,
  secretNamed: (key: string) => KubeObject | undefined,
): ExpiringToken[] =>
  (isPull(cluster) ? [] : credentialKeysOf(cluster))
    .flatMap((key) => secretNamed(key) ?? [])
    .flatMap((secret) => expiringTokenIn(cluster, secret) ?? []);

export const withToken = (secret: KubeObject, token: string): KubeObject => ({
  ...secret,
  data: { ...objectAt(secret, 'data'), token: Buffer.from(token).toString('base64') },
});
