import { expect, test } from 'vitest';
import { whyUnhealthy } from './unhealthy.ts';

const reporting = (conditions, unschedulable) => ({
  status: { unschedulable, manifestStatuses: [{ status: { conditions } }] },
});
const unavailable = { type: 'Available', status: 'False', reason: 'TooFew' };

test.each([
  [{ code: 'PodsUnschedulable', pods: 3 }, reporting([unavailable], [{ replicas: 1 }, { replicas: 2 }])],
  [
    { code: 'FailingCondition', message: 'TooFew' },
    reporting([unavailable, { type: 'Stalled', status: 'False', message: 'no' }]),
  ],
  [
    { code: 'FailingCondition', message: 'quota' },
    reporting([{ type: 'ReplicaFailure', status: 'True', message: 'quota' }]),
  ],
  [undefined, reporting([{ type: 'Available', status: 'True', message: 'fine' }])],
])('the cause is %j', (expected, work) => {
  expect(whyUnhealthy(work)).toEqual(expected);
});
