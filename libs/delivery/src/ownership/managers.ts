// Who has written to a copy, going by the names in its `managedFields`.
import type { ManagedFields } from '@flotilla/kube';

/** A member takes it from the client's User-Agent. */
export const FLOTILLA_MANAGER = 'flotilla';

/**
 * - `flotilla` has set an earlier manifest's fields, and the defaults that came with them.
 * - `person` is a tool that people edit with.
 * - `subresource` has set fields that an update of the whole object may not change.
 * - `controller` is any other writer.
 */
export type Role = 'flotilla' | 'person' | 'subresource' | 'controller';

export interface Manager {
  readonly name: string;
  readonly role: Role;
}

/** Kubernetes files fields under these when it has lost track of their writers, who may have been us. */
const FORGOTTEN = ['before-first-apply', 'ancient-changes'];
const PEOPLES_TOOLS = /^(kubectl($|[-.])|(oc|k9s|helm|curl|dashboard|headlamp|Mozilla)$)/;
const EXCLUSIVE_SUBRESOURCES = ['resize', 'ephemeralcontainers'];

function roleOf(name: string, subresource: string): Role {
  if (EXCLUSIVE_SUBRESOURCES.includes(subresource)) return 'subresource';
  if (name === FLOTILLA_MANAGER || FORGOTTEN.includes(name)) return 'flotilla';
  return PEOPLES_TOOLS.test(name) ? 'person' : 'controller';
}

export const managerOf = ({ manager = '', subresource = '' }: ManagedFields): Manager => ({
  name: manager,
  role: roleOf(manager, subresource),
});
