const header = (version, namespace, name) => ({
  apiVersion: `autoscaling/${version}`,
  kind: 'HorizontalPodAutoscaler',
  metadata: { namespace, name },
});
const bounds = {
  scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' },
  minReplicas: 1,
  maxReplicas: 5,
};

export const utilization = (name, averageUtilization) => ({
  type: 'Resource',
  resource: { name, target: { type: 'Utilization', averageUtilization } },
});

export const autoscalerV1 = (namespace, name, spec) => ({
  ...header('v1', namespace, name),
  spec: { ...bounds, ...spec },
});

const metric = { name: 'requests', selector: { matchLabels: { path: 'all' } } };
const describedObject = { apiVersion: 'v1', kind: 'Service', name: 'web' };
const [value, average] = [
  { type: 'Value', value: '10' },
  { type: 'AverageValue', averageValue: '2' },
];
const scaling = (type) => ({
  stabilizationWindowSeconds: 30,
  selectPolicy: 'Min',
  policies: [{ type, value: 2, periodSeconds: 60 }],
});

/** It has every sort of metric, and the one for CPU is neither first nor last. */
export const autoscalerV2 = (namespace, name) => ({
  ...header('v2', namespace, name),
  spec: {
    ...bounds,
    metrics: [
      utilization('memory', 70),
      utilization('cpu', 50),
      { type: 'ContainerResource', containerResource: { name: 'cpu', container: 'main', target: average } },
      { type: 'Pods', pods: { metric, target: average } },
      ...[value, average].flatMap((target) => [
        { type: 'Object', object: { describedObject, metric, target } },
        { type: 'External', external: { metric, target } },
      ]),
    ],
    behavior: { scaleUp: scaling('Pods'), scaleDown: scaling('Percent') },
  },
});

const federated = (kind, name, { apiVersion, kind: targetKind, metadata }, spec) => ({
  apiVersion: 'autoscaling.karmada.io/v1alpha1',
  kind,
  metadata: { namespace: metadata.namespace, name },
  spec: { scaleTargetRef: { apiVersion, kind: targetKind, name: metadata.name }, ...spec },
});

export const federatedHpa = (target, spec, name = target.metadata.name) =>
  federated('FederatedHPA', name, target, { maxReplicas: 20, ...spec });

export const cronHpa = (target, ...rules) =>
  federated('CronFederatedHPA', target.metadata.name, target, {
    rules: rules.map((rule, index) => ({ name: `rule-${index}`, ...rule })),
  });

export const external = (name, averageValue) => ({
  type: 'External',
  external: { metric: { name }, target: { type: 'AverageValue', averageValue } },
});

export const withDownWindow = (stabilizationWindowSeconds) => ({
  behavior: { scaleDown: { stabilizationWindowSeconds } },
});

/** It has its target's name, and no metrics. */
export const autoscalerFor = ({ apiVersion, kind, metadata: { namespace, name } }, minReplicas, maxReplicas) => ({
  ...header('v2', namespace, name),
  spec: { scaleTargetRef: { apiVersion, kind, name }, minReplicas, maxReplicas },
});
