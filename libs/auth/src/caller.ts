export interface Caller {
  readonly name: string;
  readonly groups: readonly string[];
  /** Only the services' own token gives this. No name or group does. */
  readonly isService?: boolean;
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
