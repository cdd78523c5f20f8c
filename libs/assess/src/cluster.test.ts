import { expect, test } from 'vitest';
import { assessCluster, statusesOf } from './cluster.ts';

test.each([
  ['NotReady', 'NotProbed', {}],
  ['Ready', 'Ready', { Ready: 'True', Responding: 'True' }],
  ['Ready', 'ProbeFailed', { Ready: 'True', Responding: 'False' }],
  ['NotReady', 'ProbeFailed', { Ready: 'False', Responding: 'False' }],
  ['NotReady', 'Recovering', { Ready: 'False', Responding: 'True' }],
])('a cluster is %s (%s) with %j', (state, reason, statuses) => {
  const conditions = Object.entries(statuses).map(([type, status]) => ({ type, status }));
  expect(assessCluster({ metadata: { name: 'east' }, spec: {}, status: { conditions } })).toMatchObject({
    state,
    reason,
  });
});

const probed = (ready, responding, ...keys) =>
  assessCluster({
    metadata: { name: 'east' },
    spec: { taints: keys.map((key) => ({ key: `flotilla.dev/${key}` })) },
    status: {
      kubernetesVersion: 'v1.34.0',
      conditions: [
        { type: 'Ready', status: ready, lastTransitionTime: '2026-01-01T00:00:30Z' },
        { type: 'Responding', status: responding, lastTransitionTime: '2026-01-01T00:00:00Z' },
      ],
    },
  });

test.each([
  ['Ready', probed('True', 'True'), undefined],
  ['NotResponding', probed('True', 'False'), undefined],
  ['NotReady', probed('Unknown', 'False'), undefined],
  ['Recovering,Cordoned', probed('False', 'True', 'cordoned'), undefined],
  ['Ready,Draining', probed('True', 'True', 'cordoned', 'draining'), { remaining: 1 }],
  ['NotReady,Drained', probed('False', 'False', 'draining'), { remaining: 0 }],
])('a cluster is shown as %s', (expected, cluster, drain) => {
  expect(statusesOf(cluster, drain).join()).toBe(expected);
});

test('its figures are from when it stopped answering, and not from when it stopped being Ready', () => {
  expect([probed('True', 'True').lastSeenAt, probed('False', 'False').lastSeenAt]).toEqual([
    undefined,
    '2026-01-01T00:00:00Z',
  ]);
});
