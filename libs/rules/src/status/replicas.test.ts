import { expect, test } from 'vitest';
import { countsOf, isUpAndRunning } from './replicas.ts';

const workOf = (apiVersion, kind, spec, status, annotations) => ({
  metadata: { generation: 1, annotations },
  spec: { workload: { manifests: [{ apiVersion, kind, spec }] } },
  status: {
    conditions: [{ type: 'Applied', status: 'True', observedGeneration: 1 }],
    manifestStatuses: [{ health: 'Healthy', status }],
  },
});

test.each([
  [
    'a Deployment',
    workOf('apps/v1', 'Deployment', { replicas: 3 }, { replicas: 4, readyReplicas: 2, updatedReplicas: 1 }),
    { desired: 3, current: 4, ready: 2, updated: 1 },
  ],
  [
    'one with nothing ready, which Kubernetes leaves out',
    workOf('apps/v1', 'Deployment', { replicas: 3 }, { replicas: 3 }),
    { desired: 3, current: 3, ready: 0 },
  ],
  [
    'a DaemonSet, which has other names for them',
    workOf('apps/v1', 'DaemonSet', {}, { desiredNumberScheduled: 5, currentNumberScheduled: 4, numberReady: 3 }),
    { desired: 5, current: 4, ready: 3 },
  ],
  [
    'a kind that does not count, and has only its share',
    workOf('example.com/v1', 'Pool', { size: 2 }, { phase: 'Up' }, { 'flotilla.dev/share': '2' }),
    { desired: 2 },
  ],
  ['no Work', undefined, {}],
])('the counts of %s', (_, work, expected) => {
  expect(countsOf(work)).toEqual(expected);
});

test('a healthy copy is not up and running while it has replicas of an earlier revision', () => {
  const withStatus = (status) => isUpAndRunning(workOf('apps/v1', 'Deployment', { replicas: 1 }, status));
  expect([withStatus({ replicas: 2, updatedReplicas: 1 }), withStatus({ replicas: 1, updatedReplicas: 1 })]).toEqual([
    false,
    true,
  ]);
});
