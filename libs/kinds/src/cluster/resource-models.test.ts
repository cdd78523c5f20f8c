import { parseAmounts } from '@flotilla/kube/resources';
import { expect, test } from 'vitest';
import { countByGrade, DEFAULT_RESOURCE_MODELS } from './resource-models.ts';

test('a node is graded by its scarcest resource, and one with no pod slots is skipped alone', () => {
  const nodes = [
    { cpu: 64, memory: '64Gi', pods: 0 },
    { cpu: 64, memory: '5Gi', pods: 1 },
    { cpu: '2500m', memory: '1Ti', pods: 1 },
  ];
  const counts = countByGrade(DEFAULT_RESOURCE_MODELS, nodes.map(parseAmounts));
  expect(counts.map(({ count }) => count)).toEqual([0, 1, 1, 0, 0, 0, 0, 0, 0]);
});
