import { listAt, stringAt } from '@flotilla/base/json';
import { AccessToken } from '@flotilla/kinds/access-token';
import { isTerminating, keyOf, type KubeObject, type LabelSelector, matchesLabels } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import type { Ports } from '@flotilla/runtime';
import { type Caller, serviceAccountUser } from './caller.ts';
import { DEFAULT_ROLES } from './default-roles.ts';
import type { Rule } from './rules.ts';

const holderOf = (namespace: string | undefined, kind: string, name: string) => `${namespace ?? ''} ${kind} ${name}`;

function holdersOf({ metadata: { namespace }, subjects }: KubeObject): string[] {
  return listAt(subjects).map((subject) => {
    const [kind = '', name = '', home = namespace] = ['kind', 'name', 'namespace'].map((field) =>
      stringAt(subject, field),
    );
    return kind === 'ServiceAccount'
      ? holderOf(namespace, 'User', serviceAccountUser(home ?? '', name))
      : holderOf(namespace, kind, name);
  });
}

/** The tokens, roles and bindings that are stored, as the cache has them. */
export function openDirectory({ cache, clock, tasks }: Ports<'cache' | 'clock' | 'tasks'>) {
  const tokens = cache.view(AccessToken);
  const [roles, clusterRoles] = [cache.view(builtIn.Role), cache.view(builtIn.ClusterRole)];
  const bindingsByHolder = cache.view(builtIn.RoleBinding, builtIn.ClusterRoleBinding).index(holdersOf);

  /** Nothing if the role that the binding refers to does not exist. */
  function rulesBoundBy({ metadata: { namespace }, roleRef }: KubeObject): readonly Rule[] | undefined {
    const name = stringAt(roleRef, 'name') ?? '';
    const isClusterRole = stringAt(roleRef, 'kind') === 'ClusterRole';
    const role = isClusterRole
      ? (clusterRoles.get(name) ?? DEFAULT_ROLES.get(name))
      : namespace && roles.get(keyOf({ namespace, name }));
    if (!role) return undefined;
    // A Set visits what is added while it is being read, so aggregates of aggregates are followed too.
    const parts = new Set([role]);
    for (const part of parts) {
      for (const selector of listAt(part, 'aggregationRule', 'clusterRoleSelectors') as LabelSelector[]) {
        for (const other of clusterRoles.values()) if (matchesLabels(selector, other.metadata.labels)) parts.add(other);
      }
    }
    return [...parts].flatMap((part) => listAt(part, 'rules') as Rule[]);
  }

  return {
    /** So that a grant or a revocation counts from the moment that it is acknowledged. */
    refresh: () => cache.sync(tasks.signal),
    now: () => clock.now(),
    rulesBoundBy,

    tokenNamed(name: string): AccessToken | undefined {
      const token = tokens.get(name);
      return token && !isTerminating(token) ? token : undefined;
    },

    /** What is granted everywhere, and in this namespace. */
    rulesFor({ name, groups }: Caller, namespace: string | undefined): Rule[] {
      const holders = [...new Set([undefined, namespace])].flatMap((scope) => [
        holderOf(scope, 'User', name),
        ...groups.map((group) => holderOf(scope, 'Group', group)),
      ]);
      const bindings = new Set(holders.flatMap((holder) => bindingsByHolder.get(holder)));
      return [...bindings].flatMap((binding) => rulesBoundBy(binding) ?? []);
    },
  };
}

export type Directory = ReturnType<typeof openDirectory>;
