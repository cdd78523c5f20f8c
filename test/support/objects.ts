// Builders for the objects that tests create.
let made = 0;
export const uniqueName = () => `t${Date.now().toString(36)}-${process.pid}-${++made}`;

const core = (kind, metadata, fields) => ({ apiVersion: 'v1', kind, metadata, ...fields });
export const namespace = (name) => core('Namespace', { name });
export const configMap = (namespace, name, data = { key: 'value' }) => core('ConfigMap', { namespace, name }, { data });
export const clusterRole = (name) => ({
  apiVersion: 'rbac.authorization.k8s.io/v1',
  kind: 'ClusterRole',
  metadata: { name },
});
export const cluster = (name, spec) => ({
  apiVersion: 'cluster.karmada.io/v1alpha1',
  kind: 'Cluster',
  metadata: { name },
  spec,
});
export const works = { apiVersion: 'work.karmada.io/v1alpha1', kind: 'Work' };

export function deployment(namespace, name, replicas, requests) {
  const containers = [{ name: 'main', image: 'app:1', resources: { requests } }];
  const template = { metadata: { labels: { app: name } }, spec: { containers } };
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { namespace, name },
    spec: { replicas, selector: { matchLabels: { app: name } }, template },
  };
}

export const service = (namespace, name) => core('Service', { namespace, name }, { spec: { ports: [{ port: 80 }] } });

export function job(namespace, name, spec) {
  const template = { spec: { restartPolicy: 'Never', containers: [{ name: 'main', image: 'app:1' }] } };
  return { apiVersion: 'batch/v1', kind: 'Job', metadata: { namespace, name }, spec: { template, ...spec } };
}

export function cronJob(namespace, name) {
  const template = { spec: { restartPolicy: 'Never', containers: [{ name: 'main', image: 'app:1' }] } };
  return {
    apiVersion: 'batch/v1',
    kind: 'CronJob',
    metadata: { namespace, name },
    spec: { schedule: '@daily', jobTemplate: { spec: { template } } },
  };
}

export function definition(
  group,
  version,
  kind,
  schema = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
) {
  const plural = `${kind.toLowerCase()}s`;
  const versions = [
    { name: version, served: true, storage: true, subresources: { status: {} }, schema: { openAPIV3Schema: schema } },
  ];
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: { group, scope: 'Namespaced', names: { kind, plural }, versions },
  };
}

/** The Secret and the Cluster by which a member joins. */
export function joining(name, { server, ca, token }) {
  const secretRef = { namespace: 'karmada-cluster', name };
  return [
    core('Secret', secretRef, { stringData: { caBundle: ca, token } }),
    cluster(name, { syncMode: 'Push', apiEndpoint: server, secretRef }),
  ];
}

export const referenceTo = ({ apiVersion, kind, metadata: { namespace, name } }) => ({
  apiVersion,
  kind,
  namespace,
  name,
});

export const policy = (name, target, placement, spec) => ({
  apiVersion: 'policy.karmada.io/v1alpha1',
  kind: 'PropagationPolicy',
  metadata: { namespace: target.metadata.namespace, name },
  spec: { resourceSelectors: [referenceTo(target)], placement, ...spec },
});
export const clusterPolicy = (name, ...rest) => ({
  ...policy(name, ...rest),
  kind: 'ClusterPropagationPolicy',
  metadata: { name },
});

export const bindingOf = ({ kind, metadata: { namespace, name } }) => ({
  apiVersion: 'work.karmada.io/v1alpha2',
  kind: namespace ? 'ResourceBinding' : 'ClusterResourceBinding',
  metadata: { namespace, name: `${name}-${kind}`.toLowerCase() },
});

export const conditionIn = (object, type) => object?.status?.conditions?.find((one) => one.type === type);
export const withMetadata = (object, metadata) => ({ ...object, metadata: { ...object.metadata, ...metadata } });

export const on = (...clusterNames) => ({ clusterAffinity: { clusterNames } });
export const evenly = { replicaScheduling: { replicaSchedulingType: 'Divided' } };
export const inOrder = (...names) => ({
  clusterAffinities: names.map((name) => ({ affinityName: name, clusterNames: [name] })),
  ...evenly,
});
export const byRoom = { replicaScheduling: { weightPreference: { dynamicWeight: 'AvailableReplicas' } } };

export const override = (name, target, ...overrideRules) => ({
  apiVersion: 'policy.karmada.io/v1alpha1',
  kind: target.metadata.namespace ? 'OverridePolicy' : 'ClusterOverridePolicy',
  metadata: { namespace: target.metadata.namespace, name },
  spec: { resourceSelectors: [referenceTo(target)], overrideRules },
});
export const replacing = (path, value, targetCluster) => ({
  targetCluster,
  overriders: { plaintext: [{ operator: 'replace', path, value }] },
});

/** A Deployment that mounts these ConfigMaps. */
export function mounting(workload, ...maps) {
  const volumes = maps.map(({ metadata: { name } }) => ({ name, configMap: { name } }));
  const { template } = workload.spec;
  return { ...workload, spec: { ...workload.spec, template: { ...template, spec: { ...template.spec, volumes } } } };
}

export const customization = (name, { apiVersion, kind }, scripts) => ({
  apiVersion: 'config.karmada.io/v1alpha1',
  kind: 'ResourceInterpreterCustomization',
  metadata: { name },
  spec: {
    target: { apiVersion, kind },
    customizations: Object.fromEntries(Object.entries(scripts).map(([key, luaScript]) => [key, { luaScript }])),
  },
});

/** Gives a user a ClusterRole: in one namespace, or with none everywhere. */
export const roleBinding = (namespace, role, user) => ({
  apiVersion: 'rbac.authorization.k8s.io/v1',
  kind: namespace ? 'RoleBinding' : 'ClusterRoleBinding',
  metadata: { namespace, name: `${user}-${role}` },
  roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: role },
  subjects: [{ kind: 'User', name: user }],
});

export const rolloutPolicy = (name, target, ...stages) => ({
  apiVersion: 'flotilla.dev/v1alpha1',
  kind: 'RolloutPolicy',
  metadata: { namespace: target.metadata.namespace, name },
  spec: { resourceSelectors: [referenceTo(target)], stages },
});

export const quota = (namespace, name, overall, assignments) => ({
  apiVersion: 'policy.karmada.io/v1alpha1',
  kind: 'FederatedResourceQuota',
  metadata: { namespace, name },
  spec: {
    overall,
    staticAssignments: assignments && Object.entries(assignments).map(([clusterName, hard]) => ({ clusterName, hard })),
  },
});

export const withImage = (workload, image) => {
  const { template } = workload.spec;
  const containers = template.spec.containers.map((one) => ({ ...one, image }));
  return { ...workload, spec: { ...workload.spec, template: { ...template, spec: { ...template.spec, containers } } } };
};

export const after = (object, entries) => withMetadata(object, { annotations: { 'flotilla.dev/after': entries } });

export const maintenanceWindow = (name, clusterNames, ...windows) => ({
  apiVersion: 'flotilla.dev/v1alpha1',
  kind: 'MaintenanceWindow',
  metadata: { name },
  spec: { clusterAffinity: { clusterNames }, windows },
});

export const resourceQuota = (namespace, name, hard, spec) =>
  core('ResourceQuota', { namespace, name }, { spec: { hard, ...spec } });
