import { describe, expect, test } from 'vitest';
import { bundledRulesFor } from './bundled.ts';
import { completed } from './precedence.ts';

const object = (apiVersion, kind, fields) => ({ apiVersion, kind, metadata: { name: 'a', generation: 2 }, ...fields });
const cloneSet = (fields) => object('apps.kruise.io/v1alpha1', 'CloneSet', fields);
function ask(operation, subject, argument) {
  const result = completed(bundledRulesFor(subject))[operation](subject, argument, 0);
  return operation === 'AggregateStatus' ? result.status : result;
}

describe.each([
  ['Deployment', (fields) => object('apps/v1', 'Deployment', fields)],
  ['StatefulSet', (fields) => object('apps/v1', 'StatefulSet', fields)],
  ['ReplicaSet', (fields) => object('apps/v1', 'ReplicaSet', fields)],
  ['CloneSet', cloneSet],
])('a %s', (_, make) => {
  test('has replicas and requirements, and takes a share', () => {
    const spec = { nodeSelector: { disk: 'ssd' }, containers: [{ resources: { requests: { cpu: 0.5 } } }] };
    const workload = make({ spec: { replicas: 3, template: { spec } } });
    expect(ask('InterpretReplica', workload)).toEqual({
      replicas: 3,
      requirements: { resourceRequest: { cpu: '500m' }, nodeClaim: { nodeSelector: { disk: 'ssd' } } },
    });
    expect(ask('InterpretReplica', make({ spec: { replicas: 3 } }))).toEqual({ replicas: 3 });
    expect(ask('ReviseReplica', workload, 1).spec).toEqual({ replicas: 1, template: { spec } });
    expect(() => ask('InterpretReplica', make({ spec: { replicas: '3' } }))).toThrow(
      'spec.replicas must be a whole number',
    );
  });

  test('is healthy once it is observed and available', () => {
    const rolledOut = { observedGeneration: 2, updatedReplicas: 3, availableReplicas: 3 };
    const statuses = [
      rolledOut,
      { ...rolledOut, observedGeneration: 1 },
      { ...rolledOut, availableReplicas: 2 },
      undefined,
    ];
    expect(statuses.map((status) => ask('InterpretHealth', make({ spec: { replicas: 3 }, status })))).toEqual([
      true,
      false,
      false,
      false,
    ]);
  });

  test('is observed only when every cluster has seen this revision', () => {
    const current = { generation: 7, observedGeneration: 7, resourceTemplateGeneration: 2 };
    const observedWith = (status) =>
      ask('AggregateStatus', make({ status: { observedGeneration: 1 } }), [{ status: current }, { status }])
        .observedGeneration;
    const others = [
      current,
      { ...current, observedGeneration: 6 },
      { ...current, resourceTemplateGeneration: 1 },
      undefined,
    ];
    expect(others.map(observedWith)).toEqual([2, 1, 1, 1]);
  });

  test('is no longer observed if its first copy is of an earlier revision', () => {
    const unplaced = make({ status: ask('AggregateStatus', make(), []) });
    const earlier = { generation: 1, observedGeneration: 1, resourceTemplateGeneration: 1 };
    const observedWith = (status) => ask('AggregateStatus', unplaced, [{ status }]).observedGeneration;
    expect([undefined, earlier].map(observedWith)).toEqual([2, 1]);
  });
});

test("a CloneSet's status is reflected and summed, with its labelSelector", () => {
  const counts = (each) => ({
    replicas: each,
    readyReplicas: each,
    availableReplicas: each,
    updatedReplicas: each,
    updatedReadyReplicas: each,
    expectedUpdatedReplicas: each,
  });
  const named = { labelSelector: 'app=a,tier=b', updateRevision: 'a-2', currentRevision: 'a-1' };
  const reflect = (status) => {
    const metadata = { generation: 5, annotations: { 'resourcetemplate.karmada.io/generation': '2' } };
    return {
      status: ask(
        'InterpretStatus',
        cloneSet({ metadata, status: { observedGeneration: 5, conditions: [], ...status } }),
      ),
    };
  };
  const reports = [reflect({ ...counts(1), ...named }), reflect({ ...counts(2), labelSelector: '' })];
  expect(reports[0].status).toEqual({
    ...counts(1),
    ...named,
    generation: 5,
    observedGeneration: 5,
    resourceTemplateGeneration: 2,
  });
  expect(ask('AggregateStatus', cloneSet(), reports)).toEqual({ ...counts(3), ...named, observedGeneration: 2 });
  expect(ask('AggregateStatus', cloneSet({ status: { ...counts(3), ...named } }), [])).toEqual({
    ...counts(0),
    ...named,
    observedGeneration: 2,
  });
});

const retaining = { metadata: { labels: { 'resourcetemplate.karmada.io/retain-replicas': 'true' } } };
const token = { type: 'kubernetes.io/service-account-token' };

test.each([
  ['apps/v1', 'Deployment', { spec: { replicas: 1 } }, { spec: { replicas: 9 } }, { spec: { replicas: 1 } }],
  [
    'apps/v1',
    'Deployment',
    { ...retaining, spec: { replicas: 1 } },
    { spec: { replicas: 9 } },
    { ...retaining, spec: { replicas: 9 } },
  ],
  [
    'batch/v1',
    'Job',
    {},
    { spec: { selector: { matchLabels: { a: 'b' } }, suspend: true } },
    { spec: { selector: { matchLabels: { a: 'b' } } } },
  ],
  [
    'v1',
    'Service',
    { spec: { type: 'NodePort' } },
    { spec: { type: 'ClusterIP', clusterIP: 'ip' } },
    { spec: { type: 'NodePort', clusterIP: 'ip' } },
  ],
  [
    'v1',
    'ServiceAccount',
    { secrets: [{ name: 'b' }] },
    { secrets: [{ name: 'a' }, { name: 'b' }] },
    { secrets: [{ name: 'b' }, { name: 'a' }] },
  ],
  ['v1', 'Secret', token, { data: { token: 'dA==' } }, { ...token, data: { token: 'dA==' } }],
  ['v1', 'Secret', {}, { data: { token: 'dA==' } }, {}],
  ['v1', 'PersistentVolumeClaim', {}, { spec: { volumeName: 'v' } }, { spec: { volumeName: 'v' } }],
  [
    'v1',
    'PersistentVolumeClaim',
    {},
    { spec: { storageClassName: 'default' } },
    { spec: { storageClassName: 'default' } },
  ],
  ['v1', 'PersistentVolume', {}, { spec: { claimRef: { name: 'c' } } }, { spec: { claimRef: { name: 'c' } } }],
  [
    'v1',
    'Pod',
    { spec: { containers: [{ name: 'a', image: 'new' }] } },
    { spec: { nodeName: 'n', containers: [{ name: 'a', image: 'old', volumeMounts: [{ name: 't' }] }] } },
    { spec: { nodeName: 'n', containers: [{ name: 'a', image: 'new', volumeMounts: [{ name: 't' }] }] } },
  ],
])("an update of a %s %s keeps what is the member's (%#)", (apiVersion, kind, ...fields) => {
  const [desired, observed, expected] = fields.map((one) => object(apiVersion, kind, one));
  expect(ask('Retain', desired, observed)).toEqual(expected);
});

test('a workload depends on what its pods name, less what the member provides', () => {
  const spec = {
    serviceAccountName: 'default',
    imagePullSecrets: [{ name: 'pull' }],
    initContainers: [
      { envFrom: [{ configMapRef: { name: 'b' } }], env: [{ valueFrom: { secretKeyRef: { name: 'key' } } }] },
    ],
    volumes: [
      { projected: { sources: [{ configMap: { name: 'b' } }, { configMap: { name: 'a' } }] } },
      { persistentVolumeClaim: { claimName: 'shared' } },
      { persistentVolumeClaim: { claimName: 'data' } },
    ],
  };
  const set = object('apps/v1', 'StatefulSet', {
    spec: { template: { spec }, volumeClaimTemplates: [{ metadata: { name: 'data' } }] },
  });
  const ingress = object('networking.k8s.io/v1', 'Ingress', { spec: { tls: [{ secretName: 'tls' }, {}] } });
  const namesFor = (subject) => ask('InterpretDependency', subject).map(({ kind, name }) => `${kind}/${name}`);
  expect(namesFor(set)).toEqual([
    'ConfigMap/a',
    'ConfigMap/b',
    'PersistentVolumeClaim/shared',
    'Secret/key',
    'Secret/pull',
  ]);
  expect(namesFor(ingress)).toEqual(['Secret/tls']);
});

test('an unknown kind has no replicas, is healthy while it says nothing else, and reports its whole status', () => {
  const widget = object('example.com/v1', 'Deployment', { spec: { replicas: 3 }, status: { phase: 'Up' } });
  const operations = ['InterpretReplica', 'InterpretHealth', 'InterpretStatus', 'AggregateStatus', 'ReviseReplica'];
  expect(operations.map((operation) => ask(operation, widget, 1))).toEqual([
    { replicas: 0 },
    true,
    { phase: 'Up' },
    { phase: 'Up' },
    widget,
  ]);
});

describe.each([
  ['autoscaling/v2', 'HorizontalPodAutoscaler', 'ScalingActive'],
  ['policy/v1', 'PodDisruptionBudget', 'DisruptionAllowed'],
  ['v1', 'Pod', 'Ready'],
])('the %s %s condition %s', (apiVersion, kind, type) => {
  const reporting = (status) => ({ conditions: [{ type, status, reason: 'Why', message: 'so' }] });
  const conditionsFor = (...statuses) =>
    ask(
      'AggregateStatus',
      object(apiVersion, kind),
      statuses.map((status, index) => ({ clusterName: `c${index}`, applied: true, status })),
    ).conditions ?? [];

  test('is false if it is on any cluster, and names that cluster', () => {
    expect(conditionsFor(reporting('True'), reporting('False'))).toMatchObject([
      { type, status: 'False', reason: 'Why', message: 'c1: so' },
    ]);
  });

  test('is true only once every cluster has said so', () => {
    expect(conditionsFor(reporting('True'), {})).toEqual([]);
    expect(conditionsFor(reporting('True'), reporting('True'))).toMatchObject([{ type, status: 'True' }]);
  });
});
