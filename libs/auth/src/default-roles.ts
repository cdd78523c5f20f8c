// The ClusterRoles that can be bound without being stored. They are not stored, so that no policy sends them to members.
import {
  builtIn,
  Cluster,
  ClusterPropagationPolicy,
  ClusterResourceBinding,
  type Kind,
  type KubeObject,
  OverridePolicy,
  PropagationPolicy,
  ResourceBinding,
  RolloutPolicy,
  splitApiVersion,
  typeOf,
} from '@flotilla/model';
import type { Rule } from './rules.ts';

const READ = ['get', 'list', 'watch'];
const WRITE = ['create', 'update', 'patch', 'delete', 'deletecollection'];

const on = (verbs: readonly string[], kinds: readonly Kind[], ...subresources: string[]): Rule[] =>
  kinds.map(({ apiVersion, plural, scale }) => ({
    verbs,
    apiGroups: [splitApiVersion(apiVersion).group],
    resources: [plural, ...(scale ? [`${plural}/scale`] : []), ...subresources.map((one) => `${plural}/${one}`)],
  }));

const { Secret, Role, RoleBinding, ResourceQuota, LimitRange, Endpoints, EndpointSlice, Namespace } = builtIn;
const RBAC = [Role, RoleBinding];
/** As in Kubernetes: a tenant sets neither its own limits, nor where a Service leads. */
const READ_ONLY = [ResourceQuota, LimitRange, Endpoints, EndpointSlice, builtIn.CSIStorageCapacity];
const EVERYDAY = [...Object.values(builtIn), PropagationPolicy, RolloutPolicy, ResourceBinding].filter(
  (kind) => kind.namespaced && ![Secret, ...RBAC, ...READ_ONLY].includes(kind),
);

/** An override can hold a Secret's values. */
const CONFIDENTIAL = [Secret, OverridePolicy];

const VIEW = on(READ, [...EVERYDAY, ...READ_ONLY, Namespace], 'status');
const EDIT = [...VIEW, ...on(WRITE, EVERYDAY), ...on([...READ, ...WRITE], CONFIDENTIAL)];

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
  role('admin', [...EDIT, ...on([...READ, ...WRITE], RBAC)], 'admin', 'edit', 'view'),
  role('edit', EDIT, 'edit', 'view'),
  role('view', VIEW, 'view'),
]);

export const ONLOOKER_RULES: readonly Rule[] = [
  ...VIEW,
  ...on(READ, [Cluster, ClusterPropagationPolicy, ClusterResourceBinding]),
  { verbs: ['get'], nonResourceURLs: ['/admin/v1/services'] },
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
