import { ResourceBinding } from '@flotilla/kinds/binding';
import { Cluster } from '@flotilla/kinds/cluster';
import { expect, test } from 'vitest';
import { entriesOf } from './entries.ts';

const told = (kind, before, after) =>
  entriesOf([{ kind, revision: 1, before, after }], { service: 'test' }, 0).map(
    ({ type, message }) => `${type} ${message}`,
  );

const binding = (shares, { status, metadata, ...spec } = {}) => ({
  metadata: { name: 'web-deployment', ...metadata },
  spec: {
    resource: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' },
    placement: { replicaScheduling: { replicaSchedulingType: 'Divided' } },
    replicas: 4,
    clusters: Object.entries(shares).map(([name, replicas]) => ({ name, replicas })),
    ...spec,
  },
  status,
});
const leaving = (reason) => ({ gracefulEvictionTasks: [{ fromCluster: 'a', reason }] });
const reporting = (health) => ({ status: { aggregatedStatus: [{ clusterName: 'a', applied: true, health }] } });
const refused = {
  status: { conditions: [{ type: 'Scheduled', status: 'False', reason: 'NoClusterFit', message: 'none fits' }] },
};
const triggered = {
  rescheduleTriggeredAt: '2030-01-02T00:00:00Z',
  status: { lastScheduledTime: '2030-01-01T00:00:00Z' },
};
const [onA, onB] = [{ a: 4 }, { b: 4 }];

test.each([
  [
    ['FailedBack Returned to a: b 4 → 0, a 0 → 4'],
    binding(onB, { status: { displacedFrom: [{ cluster: 'a' }] } }),
    binding(onA),
  ],
  [
    ['Moved It was rebalanced: a 4 → 0, b 0 → 4'],
    binding(onA, triggered),
    binding(onB, { ...triggered, ...leaving('Handover') }),
  ],
  [['Moved The clusters that can take it changed: a 4 → 2, b 0 → 2'], binding(onA), binding({ a: 2, b: 2 })],
  [
    ['Moved Its placement was changed: a 4 → 0, b 0 → 4'],
    binding(onA),
    binding(onB, { metadata: { annotations: { 'policy.karmada.io/applied-placement': '{}' } } }),
  ],
  [
    ['EvictionCancelled It stays on a', 'Moved A move was called off: b 4 → 0, a 0 → 4'],
    binding(onB, leaving('TaintUntolerated')),
    binding(onA),
  ],
  [['NotScheduled Cannot be placed: none fits'], binding({}), binding({}, refused)],
  [[], binding({}, refused), binding({}, refused)],
  [[], binding(onA), binding(onA, reporting('Healthy'))],
  [['Healthy Became healthy on a'], binding(onA, reporting('Unhealthy')), binding(onA, reporting('Healthy'))],
  [['Withdrawn Withdrawn from a'], binding(onA), binding(onA, { metadata: { deletionTimestamp: 'now' } })],
])("a binding's change is told as %j", (expected, before, after) => {
  expect(told(ResourceBinding, before, after)).toEqual(expected);
});

test('a cluster that fails is told once, with its taint', () => {
  const cluster = (status, ...taints) => ({
    metadata: { name: 'a' },
    spec: { taints },
    status: { conditions: [{ type: 'Ready', status, message: 'no answer' }] },
  });
  expect(told(Cluster, cluster('True'), cluster('False', { key: 'down', effect: 'NoExecute' }))).toEqual([
    'NotReady Not Ready: no answer',
    'Tainted Got the taint {down:NoExecute}',
  ]);
  expect(told(Cluster, cluster('False'), cluster('Unknown'))).toEqual([]);
});
