// The ClusterRoles that can be bound without being stored. They are not stored, so that no policy sends them to members.
import { SERVED_KINDS } from '@flotilla/kinds';
import { ClusterResourceBinding } from '@flotilla/kinds/binding';
import { APPROVAL_KINDS } from '@flotilla/kinds/rollout-approval';
import { ROLLOUT_KINDS, RolloutPolicy } from '@flotilla/kinds/rollout-policy';
import { ServiceExport } from '@flotilla/kinds/service-export';
import { ServiceImport } from '@flotilla/kinds/service-import';
import { type KubeObject, splitApiVersion } from '@flotilla/kube';
import { builtIn, VIEWS } from '@flotilla/kube/built-in';
import { type Kind, typeOf } from '@flotilla/kube/kind';
import type { Rule } from './rules.ts';

const READ = ['get', 'list', 'watch'];
const WRITE = ['create', 'update', 'patch', 'delete', 'deletecollection'];

const on = (verbs: readonly string[], kinds: readonly Kind[], ...subresources: string[]): Rule[] =>
  kinds.map(({ apiVersion, plural, scale }) => ({
    verbs,
    apiGroups: [splitApiVersion(apiVersion).group],
    resources: [plural, ...(scale ? [`${plural}/scale`] : []), ...subresources.map((one) => `${plural}/${one}`)],
  }));

const KINDS = [...SERVED_KINDS, ...VIEWS, ServiceExport, ServiceImport];
const readableBy = (role: string) => KINDS.filter(({ access }) => access?.read === role);
const writableBy = (role: string) => KINDS.filter(({ access }) => access?.write === role);

const metricsOf = (resource: string): Rule => ({ verbs: READ, apiGroups: ['metrics.k8s.io'], resources: [resource] });

const VIEW = [...on(READ, readableBy('view'), 'status'), metricsOf('pods')];
const EDIT = [
  ...VIEW,
  ...on(READ, readableBy('edit')),
  ...on(WRITE, writableBy('edit')),
  { verbs: ['create'], apiGroups: [''], resources: ['serviceaccounts/token'] },
];
const ADMIN = [
  ...EDIT,
  ...on(['approve'], [RolloutPolicy]),
  ...on(READ, readableBy('admin')),
  ...on(WRITE, writableBy('admin')),
];

const APPROVER = [
  ...VIEW,
  ...on([...READ, 'approve'], ROLLOUT_KINDS),
  ...on(READ, [ClusterResourceBinding]),
  ...on([...READ, 'create'], APPROVAL_KINDS),
];

function role(name: string, rules: readonly Rule[], ...aggregates: string[]): [string, KubeObject] {
  const clusterRoleSelectors = aggregates.map((one) => ({
    matchLabels: { [`rbac.authorization.k8s.io/aggregate-to-${one}`]: 'true' },
  }));
  return [
    name,
    { ...typeOf(builtIn.ClusterRole), metadata: { name }, rules, aggregationRule: { clusterRoleSelectors } },
  ];
}

export const EVERYTHING: readonly Rule[] = [
  { verbs: ['*'], apiGroups: ['*'], resources: ['*'] },
  { verbs: ['*'], nonResourceURLs: ['*'] },
];

export const DEFAULT_ROLES: ReadonlyMap<string, KubeObject> = new Map([
  role('cluster-admin', EVERYTHING),
  role('admin', ADMIN, 'admin', 'edit', 'view'),
  role('edit', EDIT, 'edit', 'view'),
  role('view', VIEW, 'view'),
  role('flotilla-approver', APPROVER, 'view'),
]);

export const CONSOLE_READER_RULES: readonly Rule[] = [
  ...VIEW,
  ...on(READ, readableBy('console')),
  metricsOf('nodes'),
  { verbs: ['get'], nonResourceURLs: ['/admin/v1/services', '/admin/v1/doctor'] },
];

/** What anyone with a credential may do. */
export const BASIC_RULES: readonly Rule[] = [
  {
    verbs: ['get'],
    nonResourceURLs: [
      '/api',
      '/api/*',
      '/apis',
      '/apis/*',
      '/openapi/*',
      '/version',
      '/healthz',
      '/livez',
      '/readyz',
      '/admin/v1/openapi.json',
    ],
  },
  {
    verbs: ['create'],
    apiGroups: ['authorization.k8s.io'],
    resources: ['selfsubjectaccessreviews', 'selfsubjectrulesreviews'],
  },
  { verbs: ['create'], apiGroups: ['authentication.k8s.io'], resources: ['selfsubjectreviews'] },
];
