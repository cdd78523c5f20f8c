import { expect, test } from 'vitest';
import { decide } from '../decide.ts';
import { fleetStateOf } from '../fleet-state.ts';
import { verdictsOf } from '../verdicts.ts';
import { Capacity } from './capacity.ts';
import { demandOf } from './demand.ts';

const apiEnablements = [{ groupVersion: 'v1', resources: [{ name: 'apps', kind: 'App' }] }];
const cluster = (allocatable, pools, name = 'a') => ({
  metadata: { name },
  spec: {},
  status: {
    apiEnablements,
    resourceSummary: { allocatable: { pods: '1000', ...allocatable } },
    nodeRoom: pools && { pools, perNodeLabels: ['kubernetes.io/hostname'] },
  },
});
const pool = (count, free, rest) => ({ nodes: [{ count, free: { pods: '110', ...free } }], ...rest });
const replica = (resourceRequest, nodeClaim) =>
  demandOf({ spec: { replicas: 1, replicaRequirements: { resourceRequest, nodeClaim } } });

test.each([
  [{ cpu: '0.3' }, { cpu: '0.1' }, 3],
  [{ memory: '8Ei' }, { memory: '1Ei' }, 8],
  [{ memory: '9223372036854775807' }, { memory: '1Ei' }, 7],
  [{ cpu: '1' }, { cpu: '1', 'example.com/gpu': '1' }, 0],
  [{ pods: '2' }, { cpu: '0' }, 2],
])('%j has room for %j so many times: %i', (allocatable, request, room) => {
  expect(Capacity.of(cluster(allocatable)).roomFor(replica(request))).toBe(room);
});

test('a replica must fit on one node', () => {
  const capacity = Capacity.of(cluster({ cpu: '80' }, [pool(10, { cpu: '8' })]));
  expect(['14', '5', '4'].map((cpu) => capacity.roomFor(replica({ cpu })))).toEqual([0, 10, 20]);
});

const terms = (...nodeSelectorTerms) => ({ hardNodeAffinity: { nodeSelectorTerms } });
const tolerations = [{ key: 'gpu', operator: 'Exists' }];

test.each([
  ['no claim', undefined, 3],
  ['a toleration', { tolerations }, 5],
  ['a selector and a toleration', { tolerations, nodeSelector: { model: 'a100' } }, 2],
  ['a selector alone', { nodeSelector: { model: 'a100' } }, 0],
  [
    'either of two terms',
    terms(
      { matchExpressions: [{ key: 'model', operator: 'Exists' }] },
      { matchExpressions: [{ key: 'age', operator: 'Gt', values: ['3'] }] },
    ),
    3,
  ],
  ['an empty term', terms({}), 0],
  ['a label that is not reported', { nodeSelector: { 'kubernetes.io/hostname': 'node-7' } }, 3],
])('only the nodes that a claim accepts count: %s', (_, claim, room) => {
  const tainted = pool(2, { cpu: '1' }, { labels: { model: 'a100' }, taints: [{ key: 'gpu', effect: 'NoSchedule' }] });
  const capacity = Capacity.of(cluster({ cpu: '5' }, [tainted, pool(3, { cpu: '1' }, { labels: { age: '4' } })]));
  expect(capacity.roomFor(replica({ cpu: '1' }, claim))).toBe(room);
});

test('replicas in flight take up nodes, and not only the sum', () => {
  const capacity = Capacity.of(cluster({ cpu: '64' }, [pool(4, { cpu: '16' })]));
  const [large, small] = [replica({ cpu: '9' }), replica({ cpu: '7' })];
  expect([0, 3, 4, 9].map((units) => capacity.after(large, units).roomFor(large))).toEqual([4, 1, 0, 0]);
  expect([capacity.after(large, 4).roomFor(small), capacity.after(small, 3).roomFor(large)]).toEqual([4, 3]);
});

test('components go whole to each cluster that has room for one set, or that holds them', () => {
  const needing = (name, replicas, cpu) => ({ name, replicas, replicaRequirements: { resourceRequest: { cpu } } });
  const spec = {
    resource: { apiVersion: 'v1', kind: 'App' },
    components: [needing('worker', 2, '3'), needing('head', 1, '6')],
    placement: { replicaScheduling: {} },
    clusters: [{ name: 'holding' }],
  };
  const small = cluster({ cpu: '11' }, undefined, 'small');
  const fragmented = cluster({ cpu: '14' }, [pool(1, { cpu: '8' }), pool(3, { cpu: '2' })], 'fragmented');
  const roomy = cluster({ cpu: '12' }, [pool(2, { cpu: '6' })], 'roomy');
  const decideOn = (...clusters) => decide({ metadata: { name: 'app' }, spec }, fleetStateOf(clusters));

  const decision = decideOn(small, fragmented, roomy, cluster({}, undefined, 'holding'));
  expect(decision.clusters).toEqual([{ name: 'holding' }, { name: 'roomy' }]);
  expect(verdictsOf(decision)[0]).toMatchObject({
    name: 'fragmented',
    room: 0,
    reasons: ['it has no room for one whole set of the components'],
  });
  expect(decideOn(small, fragmented)).toMatchObject({
    reason: 'Unschedulable',
    message: 'No cluster has room for one whole set of the components.',
  });
});
