// Roles and their bindings count on the control plane too, where a typo in one would silently grant nothing.
import { listAt, stringAt } from '@flotilla/base/json';
import type { KindRules } from '../kind/kind.ts';
import type { KubeObject } from '../object.ts';
import { pathSegment } from '../schema/names.ts';
import { checkEach, type Faults } from '../schema/validation.ts';

const RBAC_GROUP = 'rbac.authorization.k8s.io';

function* checkChoice(field: string, value: string | undefined, choices: readonly string[]): Faults {
  if (!choices.includes(value ?? '')) yield { field, message: `must be ${choices.join(' or ')}` };
}

export const roleRules: KindRules = {
  nameRule: pathSegment,
  validate: (role) =>
    checkEach('rules', listAt(role, 'rules'), function* (at, rule) {
      const needed = listAt(rule, 'nonResourceURLs').length > 0 ? ['verbs'] : ['verbs', 'apiGroups', 'resources'];
      for (const key of needed.filter((one) => listAt(rule, one).length === 0)) {
        yield { field: `${at}.${key}`, message: 'needs at least one value' };
      }
    }),
};

const roleOf = (binding: KubeObject) => ['kind', 'name'].map((key) => stringAt(binding, 'roleRef', key)).join('/');

export const roleBindingRules: KindRules = {
  nameRule: pathSegment,
  *validate(binding, stored) {
    const kinds = binding.kind === 'RoleBinding' ? ['Role', 'ClusterRole'] : ['ClusterRole'];
    yield* checkChoice('roleRef.kind', stringAt(binding, 'roleRef', 'kind'), kinds);
    yield* checkChoice('roleRef.apiGroup', stringAt(binding, 'roleRef', 'apiGroup') || RBAC_GROUP, [RBAC_GROUP]);
    yield* checkEach('subjects', listAt(binding, 'subjects'), (at, subject) =>
      checkChoice(`${at}.kind`, stringAt(subject, 'kind'), ['User', 'Group', 'ServiceAccount']),
    );
    if (stored && roleOf(stored) !== roleOf(binding)) yield { field: 'roleRef', message: 'cannot be changed' };
  },
};
