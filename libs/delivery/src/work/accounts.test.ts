import { expect, test } from 'vitest';
import { reportedReplicas } from './accounts.ts';

test.each([
  ['nothing yet', { status: { generation: 1 }, health: 'Unhealthy' }, 0],
  ['some pods, ready or not', { status: { replicas: 3 }, health: 'Unhealthy' }, 3],
  ['a surge past its share', { status: { replicas: 7 }, health: 'Healthy' }, 5],
  ['a kind that does not count, once it has a status', { status: { phase: 'Up' }, health: 'Healthy' }, 5],
  ['such a kind before then', { status: {}, health: 'Healthy' }, 0],
])('of a share of 5, a member has reported %s', (_, manifestStatus, expected) => {
  const work = {
    metadata: { annotations: { 'flotilla.dev/share': '5' } },
    spec: { workload: { manifests: [{ apiVersion: 'apps/v1', kind: 'Deployment' }] } },
    status: { manifestStatuses: [manifestStatus] },
  };
  expect(reportedReplicas(work)).toBe(expected);
});
