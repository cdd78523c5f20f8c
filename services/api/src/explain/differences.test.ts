import { expect, test } from 'vitest';
import { describeDifferences } from './differences.ts';

const report = {
  contested: [{ field: 'spec.replicas', wanted: 'digest', manager: 'tuner' }],
  dropped: { fields: ['spec.newer'] },
  drifted: { fields: [{ field: 'data.removed' }] },
  scaledByMember: true,
};
const copy = (state) => ({ state, work: { status: { manifestStatuses: [report] } } });

test('each field that differs is listed with its writer, if it has one', () => {
  expect(describeDifferences(copy('Healthy'))).toEqual([
    { type: 'Contested', field: 'spec.replicas', manager: 'tuner' },
    { type: 'Dropped', field: 'spec.newer' },
    { type: 'Drifted', field: 'data.removed' },
  ]);
});

test.each(['Pending', 'Unknown'])('the report of a copy that is %s is out of date, and is not shown', (state) => {
  expect(describeDifferences(copy(state))).toEqual([]);
});
