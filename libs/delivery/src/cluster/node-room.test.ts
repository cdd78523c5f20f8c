import { parseAmounts, parseQuantity } from '@flotilla/kube/resources';
import { expect, test } from 'vitest';
import { nodeRoomOf } from './node-room.ts';

const node = (index, free, labels, taints = []) => ({
  labels: { host: `node-${index}`, ...labels },
  taints,
  free: parseAmounts(free),
});
const times = (length, make) => Array.from({ length }, (_, index) => make(index));

test('nodes that are alike are reported once, in any order, without the labels that only tell them apart', () => {
  const taints = [{ key: 'gpu', effect: 'NoSchedule' }];
  const nodes = [
    ...times(9, (index) => node(index, { cpu: index < 7 ? '8' : '1500m', memory: '-1' })),
    node(9, { cpu: '4' }, { model: 'a100' }, taints),
  ];
  const { pools, perNodeLabels } = nodeRoomOf(nodes);
  expect(perNodeLabels).toEqual(['host']);
  expect(pools.toSorted((a, b) => a.nodes.length - b.nodes.length)).toEqual([
    { labels: { model: 'a100' }, taints, nodes: [{ count: 1, free: { cpu: '4' } }] },
    {
      nodes: [
        { count: 2, free: { cpu: '1500m' } },
        { count: 7, free: { cpu: '8' } },
      ],
    },
  ]);
  expect(nodeRoomOf(nodes.toReversed())).toEqual({ pools, perNodeLabels });
});

test('five thousand different nodes make a short report, which understates their room a little and never overstates it', () => {
  const nodes = times(5000, (index) =>
    node(index, { cpu: `${1000 + ((index * 37) % 31_000)}m`, memory: `${4000 + ((index * 911) % 60_000)}Mi` }),
  );
  const [{ nodes: shapes }] = nodeRoomOf(nodes).pools;
  expect(shapes.length).toBeLessThanOrEqual(500);
  expect(shapes.reduce((sum, { count }) => sum + count, 0)).toBe(5000);
  for (const resource of ['cpu', 'memory']) {
    const actual = nodes.reduce((sum, { free }) => sum + Number(free.get(resource)), 0);
    const reported = shapes.reduce((sum, { count, free }) => sum + count * Number(parseQuantity(free[resource])), 0);
    expect(reported / actual).toSatisfy((share) => share > 0.85 && share <= 1);
  }
});
