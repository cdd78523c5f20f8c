/** What an agent's certificate says. */
export interface AgentIdentity {
  readonly cluster: string;
  /** The Cluster's, so that it is not valid for a later cluster of the same name. */
  readonly uid: string;
  readonly enrollment: string;
  readonly expiresAt: number;
  /** The id of the authority that has signed it. */
  readonly issuer?: string;
}

export interface Caller {
  readonly name: string;
  readonly groups: readonly string[];
  /** A ServiceAccount's. */
  readonly uid?: string;
  /** Only the services' own token gives this. No name or group does. */
  readonly isService?: boolean;
  /** Only an agent's certificate gives this, and only at the gateway. */
  readonly agent?: AgentIdentity;
  /** Only the console's link gives this. */
  readonly isConsoleReader?: boolean;
  /** Who is really calling, if they are acting as someone else. */
  readonly impersonator?: Caller;
  /** For a credential that can expire or be revoked while a watch is open. */
  readonly isStillValid?: () => boolean;
}

export const ADMINS = 'system:masters';
const AUTHENTICATED = 'system:authenticated';

export const ANONYMOUS: Caller = { name: 'system:anonymous', groups: ['system:unauthenticated'] };

export const authenticated = (name: string, groups: readonly string[], isStillValid?: () => boolean): Caller => ({
  name,
  groups: [...new Set([...groups, AUTHENTICATED])],
  isStillValid,
});

export const serviceAccountUser = (namespace: string, name: string): string =>
  `system:serviceaccount:${namespace}:${name}`;

export const serviceAccountGroups = (namespace: string): string[] => [
  'system:serviceaccounts',
  `system:serviceaccounts:${namespace}`,
];

export function accountNamedBy(user: string): { namespace: string; name: string } | undefined {
  const [, namespace, name] = /^system:serviceaccount:([^:]+):([^:]+)$/.exec(user) ?? [];
  return namespace && name ? { namespace, name } : undefined;
}

/** As a timeline names them. */
export const authorOf = ({ name, impersonator }: Caller): { user: string; impersonator?: string } => ({
  user: name,
  impersonator: impersonator?.name,
});
