// Who the control plane lets through to a member, and so who may be impersonated there.
import { compareText } from '@flotilla/base/json';
import type { KubeObject } from '@flotilla/kube';
import { ADMINS, type Caller } from './caller.ts';
import { type RoleLister, rulesBoundBy, subjectsOf } from './roles.ts';
import { allows, type Rule } from './rules.ts';

/** Kubernetes impersonates no group without a user, and the members of a group cannot be listed. So they share this name. */
export const GROUP_MEMBER = 'flotilla:group-member';
/** The key of the extra attribute that has such a caller's own name, for the member's audit log. */
export const CALLER_EXTRA = 'flotilla-user';

/** Both are sorted. */
export interface ProxySubjects {
  readonly users: readonly string[];
  readonly groups: readonly string[];
}

const opensProxy = (rule: Rule, cluster: string) =>
  [cluster, '*'].some((name) =>
    allows({ ...rule, verbs: ['*'] }, { verb: '', group: 'cluster.karmada.io', resource: 'clusters/proxy', name }),
  ) ||
  allows(
    { ...rule, verbs: ['*'], resourceNames: [] },
    { verb: '', group: 'search.karmada.io', resource: 'proxying/proxy' },
  );

/** `system:masters` is never among them: an impersonator that could join it would have every right. */
export function proxySubjects(
  cluster: string,
  clusterRoleBindings: readonly KubeObject[],
  clusterRoles: RoleLister,
): ProxySubjects {
  const subjects = clusterRoleBindings
    .filter((binding) => rulesBoundBy(binding, clusterRoles)?.some((rule) => opensProxy(rule, cluster)))
    .flatMap(subjectsOf);
  const namesOf = (wanted: string) =>
    [...new Set(subjects.filter(({ kind }) => kind === wanted).map(({ name }) => name))].sort(compareText);
  return { users: namesOf('User'), groups: namesOf('Group').filter((name) => name !== ADMINS) };
}

/** As much of the caller as the control plane's bindings name. */
export const narrowedTo = ({ users, groups }: ProxySubjects, caller: Caller): Pick<Caller, 'name' | 'groups'> => ({
  name: users.includes(caller.name) ? caller.name : GROUP_MEMBER,
  groups: caller.groups.filter((group) => groups.includes(group)),
});
