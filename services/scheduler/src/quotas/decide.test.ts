// Random edits, evictions and limits, each followed by a decision.
import { proposing } from '@flotilla/kinds/quota';
import { withoutProposal } from '@flotilla/kinds/binding';
import { parseAmounts } from '@flotilla/kube/resources';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fleetStateOf } from '../decision/fleet-state.ts';
import { redecided } from '../record.ts';

const NAMES = ['a', 'b', 'c', 'd'];
const apiEnablements = [{ groupVersion: 'apps/v1', resources: [{ name: 'deployments', kind: 'Deployment' }] }];
const fleet = fleetStateOf(
  NAMES.map((name) => ({
    metadata: { name },
    spec: {},
    status: { apiEnablements, resourceSummary: { allocatable: { cpu: 1000, pods: 1000 } } },
  })),
);

const sum = (numbers) => numbers.reduce((total, one) => total + one, 0);
const replicasIn = (clusters = []) => sum(clusters.map(({ replicas = 0 }) => replicas));
const heldBy = ({ spec }) =>
  Math.max(
    ...[spec, ...(spec.gracefulEvictionTasks ?? []).map((one) => one.previous)].map((one) => replicasIn(one.clusters)),
  );
const useOf = (binding) => ({
  pods: heldBy(binding),
  cpu: heldBy(binding) * binding.spec.replicaRequirements.resourceRequest.cpu,
});
const totalOf = (bindings, resource) => sum(bindings.map((one) => useOf(one)[resource]));

const newBinding = (name) => ({
  metadata: { namespace: 'shop', name, generation: 1, annotations: { 'flotilla.dev/origin': 'policy' } },
  spec: {
    resource: { apiVersion: 'apps/v1', kind: 'Deployment', namespace: 'shop', name },
    replicaRequirements: { resourceRequest: { cpu: 1 } },
    placement: {},
  },
});

const STRATEGIES = [
  undefined,
  { replicaSchedulingType: 'Divided', replicaDivisionPreference: 'Weighted' },
  { replicaSchedulingType: 'Divided', replicaDivisionPreference: 'Aggregated' },
];
const limits = fc.record({ cpu: fc.nat(40), pods: fc.nat(20) });
const step = fc.tuple(
  fc.nat(2),
  fc.oneof(
    { weight: 3, arbitrary: fc.record({ replicas: fc.nat(8), cpu: fc.integer({ min: 1, max: 3 }) }) },
    fc.record({
      clusterNames: fc.subarray(NAMES, { minLength: 1 }),
      replicaScheduling: fc.constantFrom(...STRATEGIES),
    }),
    fc.record({ evicts: fc.boolean() }),
    fc.record({ limits }),
  ),
);

/** What the detector would store, and then the draft that the scheduler would decide. */
function draftsFor(binding, change, quotas) {
  const { spec } = binding;
  if ('cpu' in change) {
    const edited = {
      ...withoutProposal(binding).spec,
      replicas: change.replicas,
      replicaRequirements: { resourceRequest: { cpu: change.cpu } },
    };
    const stored = { ...binding, spec: proposing(binding, edited, quotas) ?? edited };
    return [stored, stored];
  }
  if ('clusterNames' in change) {
    const { clusterNames, replicaScheduling } = change;
    const stored = {
      ...binding,
      spec: { ...spec, placement: { clusterAffinity: { clusterNames }, replicaScheduling } },
    };
    return [stored, stored];
  }
  if (!('evicts' in change)) return [binding, binding];
  const [first, ...others] = spec.clusters ?? [];
  if (!change.evicts || !first) return [binding, { ...binding, spec: { ...spec, gracefulEvictionTasks: undefined } }];
  const task = { fromCluster: first.name, reason: 'TaintUntolerated', previous: { clusters: spec.clusters } };
  return [binding, { ...binding, spec: { ...spec, clusters: others, gracefulEvictionTasks: [task] } }];
}

test('no step takes use above a limit, and only what does not fit is refused', () => {
  const seen = { refusals: 0, failoversOverQuota: 0 };
  const property = fc.property(limits, fc.array(step, { minLength: 10, maxLength: 30 }), (first, steps) => {
    let [overall, bindings] = [first, ['web', 'cart', 'mail'].map(newBinding)];
    for (const [index, change] of steps) {
      overall = change.limits ?? overall;
      const quotas = [{ metadata: { name: 'team' }, spec: { overall } }];
      const [stored, draft] = draftsFor(bindings[index], change, quotas);
      const before = bindings.with(index, stored);
      const used = parseAmounts({ cpu: totalOf(before, 'cpu'), pods: totalOf(before, 'pods') });
      const decided = redecided(stored, draft, { ...fleet, quotasOver: () => ({ quotas, used }) });
      const unlimited = redecided(stored, draft, { ...fleet, quotasOver: () => ({ quotas: [], used }) });

      const passesALimit = (from, to) =>
        ['cpu', 'pods'].some((one) => totalOf(to, one) > Math.max(totalOf(from, one), overall[one]));
      expect(passesALimit(bindings, before), 'by the edit').toBe(false);
      expect(passesALimit(before, before.with(index, decided)), 'by the decision').toBe(false);
      const isRefused = decided.status.quotaExceeded !== undefined;
      expect(isRefused).toBe(passesALimit(before, before.with(index, unlimited)));
      if (!isRefused) expect(decided.spec).toEqual(unlimited.spec);
      expect(unlimited.spec.clusters).toEqual(redecided(stored, draft, fleet).spec.clusters);

      if (isRefused && change.evicts && stored.spec.clusters && draft.spec.placement.replicaScheduling) {
        expect(replicasIn(decided.spec.clusters)).toBe(
          decided.spec.clusters ? Math.min(heldBy(stored), draft.spec.replicas) : 0,
        );
        seen.failoversOverQuota++;
      }
      seen.refusals += Number(isRefused);
      bindings = before.with(index, decided);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(0);
});

test.each([
  ['a fresh decision', () => ({ isFresh: true })],
  ['a move that asks for a handover', (stored) => ({ handoverFrom: stored })],
])(
  'larger but fewer replicas wait for %s to end, if the old shares would not fit at the new size',
  (_, constraintsFor) => {
    const web = newBinding('web');
    const stored = {
      ...web,
      spec: {
        ...web.spec,
        replicas: 6,
        clusters: [{ name: 'a', replicas: 6 }],
        placement: { clusterAffinity: { clusterNames: ['b'] } },
        pendingResize: { replicas: 2, replicaRequirements: { resourceRequest: { cpu: 3 } } },
      },
      status: { aggregatedStatus: [{ clusterName: 'a', health: 'Healthy' }] },
    };
    function decidedUnder(cpu, draft = stored) {
      const quotas = [{ metadata: { name: 'team' }, spec: { overall: { cpu } } }];
      const state = { ...fleet, quotasOver: () => ({ quotas, used: parseAmounts({ cpu: 6 }) }) };
      return redecided(draft, draft, state, constraintsFor(draft));
    }

    const moving = decidedUnder(17);
    expect(moving.spec).toMatchObject({
      clusters: [{ name: 'b', replicas: 6 }],
      gracefulEvictionTasks: [{ fromCluster: 'a' }],
    });
    expect(useOf(moving).cpu).toBe(6);
    expect(useOf(decidedUnder(18)).cpu).toBe(18);

    const moved = decidedUnder(17, { ...moving, spec: { ...moving.spec, gracefulEvictionTasks: undefined } });
    expect(moved.spec.clusters).toEqual([{ name: 'b', replicas: 2 }]);
    expect(moved.status.quotaExceeded).toBeUndefined();
  },
);
