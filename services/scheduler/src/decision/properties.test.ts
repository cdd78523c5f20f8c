import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decide } from './decide.ts';
import { fleetStateOf } from './fleet-state.ts';

const RUNS = { seed: 1, numRuns: 3000 };
const NAMES = [...'abcdefg'];
const apiEnablements = [{ groupVersion: 'apps/v1', resources: [{ name: 'deployments', kind: 'Deployment' }] }];

const sometimes = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 3 });
const fleets = fc
  .array(
    fc.record({
      room: fc.oneof(fc.nat(3), fc.nat(30)),
      region: fc.constantFrom('eu', 'us', 'ap', 'sa'),
      provider: fc.constantFrom('aws', 'gcp', 'metal'),
      rack: fc.constantFrom('r1', 'r2', 'r3'),
    }),
    { minLength: 1, maxLength: NAMES.length, size: 'max' },
  )
  .map((members) => members.map((member, index) => ({ ...member, cluster: NAMES[index] })));

const range = fc
  .tuple(fc.integer({ min: 1, max: 3 }), sometimes(fc.nat(2)))
  .map(([minGroups, more]) => ({ minGroups, maxGroups: more === undefined ? 0 : minGroups + more }));
const spreads = fc
  .tuple(range, fc.subarray(['region', 'provider', 'rack']), fc.array(range, { minLength: 3, maxLength: 3 }))
  .map(([clusters, subjects, ranges]) => [
    { by: 'cluster', ...clusters },
    ...subjects.map((by, index) => ({ by, ...ranges[index] })),
  ]);

const weightLists = fc.dictionary(fc.constantFrom(...NAMES), fc.integer({ min: 1, max: 9 }));
const problems = fc.record({
  fleet: fleets,
  strategy: fc.constantFrom('Duplicated', 'static', 'dynamic', 'Aggregated'),
  weights: weightLists,
  spread: fc.oneof({ arbitrary: spreads, weight: 5 }, { arbitrary: fc.constant([]), weight: 1 }),
  exclude: fc.subarray(NAMES, { maxLength: 1 }),
  replicas: fc.oneof(fc.integer({ min: 1, max: 5 }), fc.integer({ min: 1, max: 60 })),
  held: fc.dictionary(fc.constantFrom(...NAMES), fc.integer({ min: 1, max: 8 }), { maxKeys: 3 }),
  uid: fc.constantFrom('odd', 'even!'),
});

const heedsRoom = ({ strategy }) => strategy === 'dynamic' || strategy === 'Aggregated';
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

function decisionFor({ fleet, strategy, weights, spread, exclude, replicas, held, uid }) {
  const clusters = fleet.map(({ cluster: name, room, region, provider, rack }) => ({
    metadata: { name, labels: { rack } },
    spec: { region, provider },
    status: { apiEnablements, resourceSummary: { allocatable: { pods: room } } },
  }));
  const staticWeightList = Object.entries(weights).map(([name, weight]) => ({
    targetCluster: { clusterNames: [name] },
    weight,
  }));
  const replicaScheduling = {
    Duplicated: undefined,
    static: { weightPreference: { staticWeightList } },
    dynamic: { weightPreference: { dynamicWeight: 'AvailableReplicas' } },
    Aggregated: { replicaDivisionPreference: 'Aggregated' },
  }[strategy];
  const spreadConstraints = spread.map(({ by, ...bounds }) => ({
    ...bounds,
    [by === 'rack' ? 'spreadByLabel' : 'spreadByField']: by,
  }));
  const spec = {
    resource: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web', uid },
    replicas,
    placement: { clusterAffinity: { exclude }, replicaScheduling, spreadConstraints },
    clusters: Object.entries(held)
      .sort()
      .map(([name, share]) => ({ name, replicas: share })),
  };
  const decision = decide({ metadata: { name: 'web' }, spec }, fleetStateOf(clusters));
  return {
    ...decision,
    shares: Object.fromEntries(decision.clusters.map(({ name, replicas: share }) => [name, share])),
  };
}

/** Checks a property of the problems that can be placed, and that there are enough of those to mean something. */
function forEachPlaced(check, arbitrary = problems) {
  let placed = 0;
  fc.assert(
    fc.property(arbitrary, (problem) => {
      const decision = decisionFor(problem);
      if (decision.reason !== 'Success') return;
      placed++;
      check(problem, decision);
    }),
    RUNS,
  );
  expect(placed).toBeGreaterThan(RUNS.numRuns / 5);
}

const groupsAmong = (members, by) => new Set(members.map((member) => member[by])).size;
const meets = (members, spread) =>
  spread.every(
    ({ by, minGroups, maxGroups }) =>
      groupsAmong(members, by) >= minGroups && groupsAmong(members, by) <= (maxGroups || Infinity),
  );
const totalOf = (member, { held }) => member.room + (held[member.cluster] ?? 0);

test('shares sum to the replicas', () => {
  forEachPlaced(({ strategy, replicas }, { shares }) => {
    const values = Object.values(shares);
    expect(strategy === 'Duplicated' ? [...new Set(values)] : [sum(values)]).toEqual([replicas]);
  });
});

test('no constraint is ever broken', () => {
  forEachPlaced((problem, { shares, selected }) => {
    const { fleet, spread, exclude, replicas, strategy } = problem;
    const used = fleet.filter(({ cluster }) => shares[cluster]);
    const chosen = fleet.filter(({ cluster }) => selected.some(({ name }) => name === cluster));
    expect(chosen).toEqual(expect.arrayContaining(used));
    expect(chosen.filter(({ cluster }) => exclude.includes(cluster))).toEqual([]);
    expect(meets(chosen, spread)).toBe(true);
    if (heedsRoom(problem)) {
      expect(used.filter((member) => shares[member.cluster] > totalOf(member, problem))).toEqual([]);
    }

    // A minimum gives way only when there are too few replicas for it, or too few selected clusters with room.
    if (strategy !== 'Duplicated' && replicas < sum(spread.map(({ minGroups }) => minGroups))) return;
    const able = chosen.filter((member) => !heedsRoom(problem) || totalOf(member, problem) > 0);
    for (const { by, minGroups } of spread) {
      expect(groupsAmong(used, by)).toBeGreaterThanOrEqual(Math.min(minGroups, groupsAmong(able, by)));
    }
  });
});

test.each([
  ['before', (member) => member],
  [
    'once',
    (member, problem, shares) => ({
      ...member,
      room: Math.max(totalOf(member, problem) - (shares[member.cluster] ?? 0), 0),
    }),
  ],
])('deciding again changes nothing, %s the new shares take up room', (_, later) => {
  forEachPlaced((problem, { shares }) => {
    const fleet = problem.fleet.map((member) => later(member, problem, shares));
    expect(decisionFor({ ...problem, fleet, held: shares }).shares).toEqual(shares);
  });
});

test('the order of clusters and of weights does not matter', () => {
  forEachPlaced((problem, { shares }) => {
    const weights = Object.fromEntries(Object.entries(problem.weights).reverse());
    expect(decisionFor({ ...problem, weights, fleet: problem.fleet.toReversed() }).shares).toEqual(shares);
  });
});

test('with static weights no cluster shrinks when the total grows', () => {
  const weighted = problems.map((problem) => ({ ...problem, strategy: 'static', spread: [] }));
  forEachPlaced((problem, { shares }) => {
    const grown = decisionFor({ ...problem, held: shares, replicas: problem.replicas + 1 }).shares;
    expect(Object.keys(shares).filter((name) => !(grown[name] >= shares[name]))).toEqual([]);
  }, weighted);
});

function everySelection(problem) {
  const usable = problem.fleet.filter(({ cluster }) => !problem.exclude.includes(cluster));
  const subsets = usable.reduce((all, member) => all.flatMap((subset) => [subset, [...subset, member]]), [[]]).slice(1);
  const hasRoom = (subset) =>
    !heedsRoom(problem) || sum(subset.map((member) => totalOf(member, problem))) >= problem.replicas;
  return subsets.filter((subset) => meets(subset, problem.spread) && hasRoom(subset));
}

test('the spread search finds a selection whenever brute force does', () => {
  const unweighted = problems.map((problem) => ({ ...problem, weights: {} }));
  fc.assert(
    fc.property(unweighted, (problem) => {
      expect(decisionFor(problem).reason === 'Success').toBe(everySelection(problem).length > 0);
    }),
    RUNS,
  );
});

test('under one topology constraint, a new workload gets the fewest groups that brute force finds', () => {
  const byRegion = fc.tuple(problems, range, range).map(([problem, clusters, regions]) => ({
    ...problem,
    fleet: problem.fleet.map((member) => ({ ...member, room: member.room + 1 })),
    weights: {},
    held: {},
    spread: [
      { by: 'cluster', ...clusters },
      { by: 'region', ...regions },
    ],
  }));
  forEachPlaced((problem, { selected }) => {
    const fewest = Math.min(...everySelection(problem).map((subset) => groupsAmong(subset, 'region')));
    expect(new Set(selected.map(({ groups }) => groups[0])).size).toBe(fewest);
  }, byRegion);
});
