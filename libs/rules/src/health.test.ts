import { describe, expect, test } from 'vitest';
import { bundledRulesFor } from './bundled.ts';
import { hasFinished } from './copies/index.ts';
import { requiredConfiguration } from './pods/index.ts';
import { completed } from './precedence.ts';
import { standardFaultOf, standardStatusOf } from './status/index.ts';

const object = (apiVersion, kind, spec, status) => ({
  apiVersion,
  kind,
  metadata: { namespace: 'shop', name: 'a', generation: 2 },
  spec,
  status,
});
const rulesOf = (copy) => completed(bundledRulesFor(copy));
const isHealthy = (copy) => rulesOf(copy).InterpretHealth(copy);
const condition = (type, status, more) => ({ type, status, ...more });

test('an update past its deadline is unhealthy, though the old pod serves', () => {
  const status = { observedGeneration: 2, replicas: 2, updatedReplicas: 1, availableReplicas: 1 };
  const progressing = (reason) =>
    object(
      'apps/v1',
      'Deployment',
      { replicas: 1 },
      { ...status, conditions: [condition('Progressing', 'False', { reason })] },
    );
  expect(['ReplicaSetUpdated', 'ProgressDeadlineExceeded'].map(progressing).map(isHealthy)).toEqual([true, false]);
});

test.each([
  [{}, 0, 3, false, undefined],
  [{ type: 'OnDelete' }, 0, 3, true, 3],
  [{ type: 'OnDelete' }, 0, 2, false, 3],
  [{ rollingUpdate: { partition: 2 } }, 1, 3, true, 2],
  [{ rollingUpdate: { partition: 2 } }, 0, 3, false, 2],
])(
  'a StatefulSet of 3 with the strategy %j, %d updated and %d available, is healthy: %s',
  (updateStrategy, updatedReplicas, availableReplicas, healthy, held) => {
    const set = object(
      'apps/v1',
      'StatefulSet',
      { replicas: 3, updateStrategy },
      { observedGeneration: 2, replicas: 3, updatedReplicas, availableReplicas },
    );
    expect([isHealthy(set), rulesOf(set).InterpretStatus(set).heldReplicas]).toEqual([healthy, held]);
  },
);

test('a DaemonSet that updates on delete is healthy while it waits', () => {
  const status = { observedGeneration: 2, desiredNumberScheduled: 2, numberAvailable: 2 };
  expect(
    ['OnDelete', 'RollingUpdate'].map((type) =>
      isHealthy(object('apps/v1', 'DaemonSet', { updateStrategy: { type } }, status)),
    ),
  ).toEqual([true, false]);
});

test.each([
  ['helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'UpgradeSucceeded'],
  ['helm.toolkit.fluxcd.io/v2beta2', 'HelmRelease', 'InstallSucceeded'],
  ['source.toolkit.fluxcd.io/v1', 'OCIRepository', 'Succeeded'],
  ['source.toolkit.fluxcd.io/v1', 'HelmRepository', 'Succeeded'],
])('%s %s has a rule', (apiVersion, kind, reason) => {
  const ready = (status) =>
    object(apiVersion, kind, {}, { observedGeneration: 2, conditions: [condition('Ready', status, { reason })] });
  expect([bundledRulesFor(ready('True')) !== undefined, isHealthy(ready('True')), isHealthy(ready('False'))]).toEqual([
    true,
    true,
    false,
  ]);
});

describe('a kind with no rule', () => {
  const widget = (status) => object('example.com/v1', 'Widget', {}, status);

  test.each([
    [undefined, undefined],
    [{ observedGeneration: 2, conditions: [condition('Ready', 'True')] }, undefined],
    [{ observedGeneration: 1, conditions: [condition('Ready', 'True')] }, 'NotObserved'],
    [{ conditions: [condition('Ready', 'False')] }, 'NotReady'],
    [{ conditions: [condition('Ready', 'Unknown')] }, 'NotReady'],
    [{ conditions: [condition('Reconciling', 'True')] }, 'Reconciling'],
    [{ conditions: [condition('Stalled', 'True'), condition('Reconciling', 'True')] }, 'Stalled'],
  ])('with the status %j has the fault %s', (status, fault) => {
    expect([standardFaultOf(widget(status)), isHealthy(widget(status))]).toEqual([fault, fault === undefined]);
  });

  const report = (clusterName, health, ready) => ({
    clusterName,
    health,
    status: ready && { observedGeneration: 7, conditions: [condition('Ready', ready, { message: 'words' })] },
  });

  test("shows the least healthy cluster's status, in the template's generations", () => {
    expect(
      standardStatusOf(widget(), [report('a', 'Healthy', 'True'), report('b', 'Unhealthy', 'False')], true),
    ).toEqual({
      observedGeneration: 2,
      conditions: [condition('Ready', 'False', { message: 'b: words' })],
    });
  });

  test('is not Ready while a cluster has said nothing', () => {
    expect(standardStatusOf(widget(), [report('a', 'Healthy', 'True'), report('b', 'Unknown')], true)).toMatchObject({
      observedGeneration: 0,
      conditions: [{ status: 'Unknown', message: 'Nothing is known of it on b' }],
    });
  });
});

test('only the ConfigMaps and Secrets without which pods cannot start are required', () => {
  const spec = {
    containers: [{ envFrom: [{ secretRef: { name: 'key' } }, { configMapRef: { name: 'extra', optional: true } }] }],
    volumes: [{ configMap: { name: 'settings' } }],
    imagePullSecrets: [{ name: 'registry' }],
  };
  const required = (replicas) =>
    requiredConfiguration(object('apps/v1', 'Deployment', { replicas, template: { spec } }));
  expect(required(1).map(({ kind, name }) => `${kind}/${name}`)).toEqual(['ConfigMap/settings', 'Secret/key']);
  expect(required(0)).toEqual([]);
});

test.each([
  ['batch/v1', 'Job', { conditions: [condition('Failed', 'True')] }, true],
  ['batch/v1', 'Job', { succeeded: 1 }, false],
  ['v1', 'Pod', { phase: 'Succeeded' }, true],
  ['v1', 'Pod', { phase: 'Failed' }, false],
  ['argoproj.io/v1alpha1', 'Workflow', { phase: 'Error' }, true],
  ['example.com/v1', 'Job', { conditions: [condition('Complete', 'True')] }, false],
])('a %s %s with %j has finished: %s', (apiVersion, kind, status, expected) => {
  expect(hasFinished(object(apiVersion, kind, {}, status))).toBe(expected);
});
