import { expect, test } from 'vitest';
import { assessCluster } from './cluster.ts';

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
