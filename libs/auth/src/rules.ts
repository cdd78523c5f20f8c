// What RBAC rules allow.
import type { Action } from './action.ts';

export interface Rule {
  readonly verbs?: readonly string[];
  readonly apiGroups?: readonly string[];
  readonly resources?: readonly string[];
  readonly resourceNames?: readonly string[];
  readonly nonResourceURLs?: readonly string[];
}

const lists = (values: readonly string[] = [], wanted: string) => values.includes('*') || values.includes(wanted);

export function allows(rule: Rule, action: Action): boolean {
  const { verbs, apiGroups, resources = [], resourceNames = [], nonResourceURLs = [] } = rule;
  if (!lists(verbs, action.verb)) return false;
  if ('path' in action) {
    return nonResourceURLs.some(
      (url) => url === action.path || (url.endsWith('*') && action.path.startsWith(url.slice(0, -1))),
    );
  }
  const [, subresource] = action.resource.split('/');
  return (
    lists(apiGroups, action.group) &&
    (lists(resources, action.resource) || (subresource !== undefined && resources.includes(`*/${subresource}`))) &&
    (resourceNames.length === 0 || (action.name !== undefined && resourceNames.includes(action.name)))
  );
}

/** Everything that a rule grants. A `*` stays as it is, so only another `*` covers it. */
export function* grantsOf(rule: Rule, namespace: string | undefined): Iterable<Action> {
  const names = rule.resourceNames?.length ? rule.resourceNames : [undefined];
  for (const verb of rule.verbs ?? []) {
    for (const path of rule.nonResourceURLs ?? []) yield { verb, path };
    for (const group of rule.apiGroups ?? []) {
      for (const resource of rule.resources ?? []) {
        for (const name of names) yield { verb, group, resource, namespace, name };
      }
    }
  }
}
