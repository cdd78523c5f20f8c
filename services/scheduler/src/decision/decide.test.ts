import { manualEnvironment } from '@flotilla/base/testing';
import { APPLIED_PLACEMENT, ResourceBinding, withScaledByMembers } from '@flotilla/kinds/binding';
import { withMarks } from '@flotilla/kube';
import { afterCreate, afterUpdate } from '@flotilla/kube/kind';
import { describe, expect, test } from 'vitest';
import { withDecision } from '../record.ts';
import { decide } from './decide.ts';
import { fleetStateOf } from './fleet-state.ts';
import { verdictsOf } from './verdicts.ts';

const environment = manualEnvironment();
const apiEnablements = [{ groupVersion: 'apps/v1', resources: [{ name: 'deployments', kind: 'Deployment' }] }];
const cluster = (name, room, spec = {}) => ({
  metadata: { name },
  spec,
  status: { apiEnablements, resourceSummary: { allocatable: { pods: room } } },
});
const withRoom = (rooms) => fleetStateOf(Object.entries(rooms).map(([name, room]) => cluster(name, room)));

function binding(replicas, placement, held = {}, spec = {}) {
  const resource = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' };
  const clusters = Object.entries(held).map(([name, share]) => ({ name, replicas: share }));
  const metadata = { namespace: 'shop', name: 'web' };
  return afterCreate(
    ResourceBinding,
    { metadata, spec: { resource, replicas, placement, clusters, ...spec } },
    environment,
  );
}

const sharesOf = ({ clusters }) => Object.fromEntries(clusters.map(({ name, replicas }) => [name, replicas]));
const aggregated = { replicaScheduling: { replicaDivisionPreference: 'Aggregated' } };
const dynamic = { replicaScheduling: { weightPreference: { dynamicWeight: 'AvailableReplicas' } } };
const weighted = (weights) => ({
  replicaScheduling: {
    weightPreference: {
      staticWeightList: Object.entries(weights).map(([name, weight]) => ({
        targetCluster: { clusterNames: [name] },
        weight,
      })),
    },
  },
});
const groups = (minGroups, maxGroups) => ({ spreadConstraints: [{ minGroups, maxGroups }] });
const term = (name, extra) => ({ affinityName: name, clusterNames: [name], ...extra });

describe('a cluster spread constraint', () => {
  test.each([
    ['Aggregated', aggregated],
    ['dynamic weight', dynamic],
  ])('holds on a %s scale-up that changes clusters', (_, strategy) => {
    const decision = decide(
      binding(180, { ...strategy, ...groups(1, 2) }, { a: 55, b: 55 }),
      withRoom({ a: 0, b: 40, c: 85 }),
    );
    expect(sharesOf(decision)).toEqual({ b: 95, c: 85 });
  });

  test('is not broken to make room: what runs stays as it is', () => {
    const decision = decide(
      binding(181, { ...aggregated, ...groups(1, 2) }, { a: 55, b: 55 }),
      withRoom({ a: 0, b: 40, c: 85 }),
    );
    expect([decision.reason, sharesOf(decision)]).toEqual(['Unschedulable', { a: 55, b: 55 }]);
    expect(decision.message).toBe('The 2 cluster(s) that may be used have room for 180 of 181 replicas.');
  });

  test('takes the heaviest clusters under static weights', () => {
    expect(
      sharesOf(
        decide(binding(9, { ...weighted({ a: 1, b: 4, c: 5 }), ...groups(1, 2) }), withRoom({ a: 9, b: 1, c: 1 })),
      ),
    ).toEqual({ b: 4, c: 5 });
  });

  test('does not let room move a replica between clusters of one weight', () => {
    const placed = binding(1, { replicaScheduling: {}, ...groups(1, 2) }, { b: 1 });
    expect(sharesOf(decide(placed, withRoom({ a: 9, b: 1, c: 1 })))).toEqual({ b: 1 });
  });

  const overflowing = {
    clusterAffinities: [
      { affinityName: 'own', clusterNames: ['a', 'b'], overflowAffinities: [{ affinityName: 'any' }] },
    ],
  };

  test('overflows past a full cluster to reach minGroups', () => {
    const decision = decide(
      binding(4, { ...aggregated, ...overflowing, ...groups(2, 2) }),
      withRoom({ a: 9, b: 0, c: 9 }),
    );
    expect(sharesOf(decision)).toEqual({ a: 3, c: 1 });
  });

  test('lets components overflow as far as minGroups needs, and no further', () => {
    const components = ['head', 'worker'].map((name) => ({ name, replicas: 1 }));
    const namesFor = (minGroups) =>
      Object.keys(
        sharesOf(
          decide(
            binding(0, { ...dynamic, ...overflowing, ...groups(minGroups, 0) }, {}, { components }),
            withRoom({ a: 9, c: 9 }),
          ),
        ),
      );
    expect([namesFor(1), namesFor(2)]).toEqual([['a'], ['a', 'c']]);
  });

  test('gives minGroups clusters a replica, where there is room', () => {
    expect(sharesOf(decide(binding(5, { ...aggregated, ...groups(3, 0) }), withRoom({ a: 9, b: 1, c: 0 })))).toEqual({
      a: 4,
      b: 1,
    });
  });
});

test('scaled to zero, a workload keeps its clusters', () => {
  const decision = decide(binding(0, dynamic, { b: 3 }, { replicaRequirements: {} }), withRoom({ a: 9, b: 9 }));
  expect(decision.clusters).toEqual([{ name: 'b' }]);
});

test('the terms before the one in use are tried last', () => {
  const onBackup = {
    ...binding(1, { clusterAffinities: [term('a'), term('b')] }),
    status: { schedulerObservingAffinityName: 'b' },
  };
  expect([withRoom({ a: 1, b: 1 }), withRoom({ a: 1 })].map((fleet) => decide(onBackup, fleet).affinityName)).toEqual([
    'b',
    'a',
  ]);
});

test('a verdict lists every rule that a cluster failed, and the message counts the first', () => {
  const tainted = cluster('b', 1, { taints: [{ key: 'gpu', value: 'only', effect: 'NoSchedule' }] });
  const decision = decide(
    binding(1, { clusterAffinity: { clusterNames: ['z'] } }),
    fleetStateOf([tainted, cluster('a', 1)]),
  );
  const [taint, affinity] = [
    'cluster(s) had untolerated taint {gpu=only:NoSchedule}',
    'cluster(s) did not match the placement cluster affinity constraint',
  ];
  expect(decision.message).toBe(`0/2 clusters are available: 1 ${affinity}, 1 ${taint}.`);
  expect(verdictsOf(decision)).toEqual([
    { name: 'a', chosen: false, reasons: [affinity] },
    { name: 'b', chosen: false, reasons: [taint, affinity] },
  ]);
});

describe('what is written', () => {
  const schedule = (stored, fleet) =>
    afterUpdate(
      ResourceBinding,
      stored,
      withDecision(stored, stored, decide(stored, fleet), environment.clock.now()),
      environment,
    );

  test.each([
    ['Success', withRoom({ a: 9 }), [{ name: 'a', replicas: 2 }], 2],
    ['NoClusterFit', fleetStateOf([]), undefined, 2],
    ['Unschedulable', withRoom({ a: 0 }), [{ name: 'a', replicas: 1 }], 1],
  ])(
    '%s observes the generation that it leaves, and deciding again writes nothing',
    (reason, fleet, clusters, generation) => {
      const decided = schedule(binding(2, dynamic, { a: 1 }), fleet);
      expect(decided.spec.clusters).toEqual(clusters);
      expect(decided.metadata.generation).toBe(generation);
      expect(decided.status).toMatchObject({
        schedulerObservedGeneration: generation,
        conditions: [{ type: 'Scheduled', reason }],
      });
      environment.clock.advance(5000);
      expect(schedule(decided, fleet)).toBe(decided);
    },
  );

  test('a trigger in the second of the last decision counts, once', () => {
    const placed = schedule(binding(2, dynamic), withRoom({ a: 2 }));
    const spec = { ...placed.spec, rescheduleTriggeredAt: placed.status.lastScheduledTime };
    const afresh = schedule(
      afterUpdate(ResourceBinding, placed, { ...placed, spec }, environment),
      withRoom({ a: 0, b: 2 }),
    );
    expect(sharesOf(afresh.spec)).toEqual({ a: 1, b: 1 });
    expect(schedule(afresh, withRoom({ a: 0, b: 50 }))).toBe(afresh);
  });

  test('more room alone does not move a workload back from its overflow under maxGroups', () => {
    const placement = {
      ...aggregated,
      ...groups(1, 1),
      clusterAffinities: [term('a', { overflowAffinities: [term('b')] })],
    };
    const placed = schedule(binding(4, placement), withRoom({ a: 2, b: 4 }));
    expect(sharesOf(placed.spec)).toEqual({ b: 4 });
    expect(schedule(placed, withRoom({ a: 9, b: 0 }))).toBe(placed);
  });

  test('more room alone does not bring back what has overflowed', () => {
    const placed = schedule(
      binding(5, { ...dynamic, clusterAffinities: [term('a', { overflowAffinities: [term('b')] })] }),
      withRoom({ a: 2, b: 9 }),
    );
    expect(sharesOf(placed.spec)).toEqual({ a: 2, b: 3 });
    expect(schedule(placed, withRoom({ a: 9, b: 9 }))).toBe(placed);
  });
});

describe('copies that their members scale', () => {
  function sharesAfter(replicas, placement, { applied } = {}, constraints) {
    const made = withScaledByMembers(binding(replicas, placement, { a: 1, b: 9 }), true);
    const annotations = { [APPLIED_PLACEMENT]: JSON.stringify(applied ?? made.spec.placement) };
    return sharesOf(decide(withMarks(made, { annotations }), withRoom({ a: 0, b: 50 }), constraints));
  }

  test.each([
    ['static weights', weighted({ a: 1, b: 9 })],
    ['Aggregated', aggregated],
    ['dynamic weight', dynamic],
  ])('each keep a replica under %s, unless there are too few or a user asks otherwise', (_, placement) => {
    expect(sharesAfter(4, placement)).toEqual({ a: 1, b: 3 });
    expect(sharesAfter(1, placement)).toEqual({ b: 1 });
    expect(sharesAfter(4, placement, { applied: {} })).toEqual({ b: 4 });
    expect(sharesAfter(4, placement, {}, { isFresh: true })).toEqual({ b: 4 });
  });

  test('keep none on a cluster that has lost its weight', () => {
    expect(sharesAfter(4, weighted({ b: 1 }))).toEqual({ b: 4 });
  });
});
