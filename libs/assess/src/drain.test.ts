import { SHARE_ANNOTATION } from '@flotilla/kinds/work';
import { expect, test } from 'vitest';
import { assessDrain } from './drain.ts';
import { holdingOn } from './holdings.ts';

const binding = (spec, status) => ({
  metadata: { name: 'web' },
  spec: { resource: {}, placement: {}, ...spec },
  status,
});
const placed = { clusters: [{ name: 'east', replicas: 2 }] };
const evicted = { gracefulEvictionTasks: [{ fromCluster: 'east', replicas: 4 }] };
const work = { metadata: { annotations: { [SHARE_ANNOTATION]: '3' } } };

test.each([
  ['is placed there', placed, undefined, [2, false]],
  ['is being evicted', evicted, work, [4, true]],
  ['hands over a part of its share', { ...placed, ...evicted }, work, [4, false]],
  ['has a copy that is being removed', {}, work, [3, true]],
  ['only follows another', { requiredBy: [{}] }, work, undefined],
  ['has gone', {}, undefined, undefined],
])('what a cluster holds of a workload that %s', (_, spec, itsWork, expected) => {
  const holding = holdingOn('east', binding(spec), itsWork);
  expect(holding && [holding.replicas, holding.isLeaving]).toEqual(expected);
});

test('a drain counts what has left since it began, and what cannot', () => {
  const taints = [{ key: 'flotilla.dev/draining', effect: 'NoExecute', timeAdded: '2026-01-02T00:00:00Z' }];
  const left = (since) => binding({}, { displacedFrom: [{ cluster: 'east', reason: 'TaintUntolerated', since }] });
  const [earlier, moved, stopping] = ['01', '03', '03'].map((day) => left(`2026-01-${day}T00:00:00Z`));
  const tolerant = binding({ ...placed, placement: { clusterTolerations: [{ operator: 'Exists' }] } });
  const east = { metadata: { name: 'east' }, spec: { taints } };
  expect(assessDrain(east, [tolerant, stopping], [earlier, moved, stopping])).toMatchObject({
    moved: 1,
    remaining: 2,
    stuck: [{ obstacle: { code: 'TaintTolerated' } }],
  });
  expect(assessDrain({ ...east, spec: {} }, [tolerant], [])).toBeUndefined();
});
