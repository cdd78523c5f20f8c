import { manualEnvironment } from '@flotilla/base/testing';
import { withMetadata } from '@flotilla/kube';
import { admit, afterCreate, afterUpdate } from '@flotilla/kube/kind';
import { expect, test } from 'vitest';
import { claimantOf, withClaim } from './claim-marks.ts';
import { ClusterPropagationPolicy, policyIdOf, PropagationPolicy } from './kind.ts';

const environment = manualEnvironment();
const selector = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' };

function created(spec = {}, metadata = { namespace: 'shop', name: 'web' }) {
  const kind = metadata.namespace ? PropagationPolicy : ClusterPropagationPolicy;
  return afterCreate(
    kind,
    admit(kind, { metadata, spec: { resourceSelectors: [selector], ...spec } }).object,
    environment,
  );
}

test('a new policy gets its defaults, a fresh id and a finalizer', () => {
  const labels = { 'propagationpolicy.karmada.io/permanent-id': 'copied' };
  const policy = created(
    { placement: { replicaScheduling: {}, spreadConstraints: [{ minGroups: 0 }] } },
    { namespace: 'shop', name: 'web', labels },
  );
  expect(policy.spec).toEqual({
    resourceSelectors: [{ ...selector, namespace: 'shop' }],
    placement: {
      replicaScheduling: { replicaSchedulingType: 'Divided', replicaDivisionPreference: 'Weighted' },
      spreadConstraints: [{ spreadByField: 'cluster', minGroups: 1 }],
    },
    priority: 0,
    preemption: 'Never',
    schedulerName: 'default-scheduler',
    conflictResolution: 'Abort',
  });
  expect(policyIdOf(policy)).toMatch(/^uid-/);
  expect(policy.metadata.finalizers).toEqual(['karmada.io/propagation-policy-controller']);
});

const placing = (placement) => ({ placement });
const term = (affinityName, extra) => ({ affinityName, clusterNames: ['a'], ...extra });
const byField = (key, operator) =>
  placing({ clusterAffinity: { fieldSelector: { matchExpressions: [{ key, operator, values: ['x'] }] } } });
const aggregated = { replicaScheduling: { replicaDivisionPreference: 'Aggregated' } };

test.each([
  [{ resourceSelectors: [] }, 'spec.resourceSelectors: needs at least one'],
  [{ resourceSelectors: [{ kind: 'Deployment' }] }, 'spec.resourceSelectors[0].apiVersion: is required'],
  [
    { resourceSelectors: [{ ...selector, namespace: 'other' }] },
    '[0].namespace: namespace of resource selector must be the same',
  ],
  [
    { resourceSelectors: [{ ...selector, name: '' }], preemption: 'Always' },
    '[0].name: name cannot be empty if preemption is Always',
  ],
  [
    { resourceSelectors: [{ ...selector, labelSelector: { matchExpressions: [{ key: 'a', operator: 'In' }] } }] },
    'matchExpressions[0].values: is required',
  ],
  [{ preemption: 'Sometimes' }, 'spec.preemption: unsupported value "Sometimes"'],
  [{ priority: '1' }, 'spec.priority: must be of type integer, not string'],
  [{ priority: 2 ** 31 }, 'spec.priority: must fit in 32 bits'],
  [
    { suspension: { dispatching: true, dispatchingOnClusters: { clusterNames: ['a'] } } },
    'spec.suspension: suspension dispatching cannot co-exist',
  ],
  [
    placing({ clusterAffinity: {}, clusterAffinities: [term('a')] }),
    'clusterAffinities cannot co-exist with clusterAffinity',
  ],
  [
    placing({ clusterAffinities: [term('a'), term('a')] }),
    '[1].affinityName: each affinity term in a policy must have a unique name',
  ],
  [
    placing({ clusterAffinities: [term('a', { overflowAffinities: [term('b')] })] }),
    'overflowAffinities: needs dynamicWeight or Aggregated',
  ],
  [
    placing({ ...aggregated, clusterAffinities: [term('a', { overflowAffinities: [term('a')] })] }),
    'overflowAffinities[0].affinityName: each',
  ],
  [byField('rack', 'In'), 'unsupported key "rack", must be provider, region, or zone'],
  [byField('zone', 'Exists'), 'unsupported operator "Exists", must be In or NotIn'],
  [placing({ clusterTolerations: [{ operator: 'Gt' }] }), 'clusterTolerations[0].operator: unsupported operator "Gt"'],
  [
    placing({ spreadConstraints: [{ minGroups: 3, maxGroups: 2 }] }),
    '[0].maxGroups: maxGroups lower than minGroups is not allowed',
  ],
  [placing({ spreadConstraints: [{ minGroups: -1 }] }), 'minGroups lower than 0 is not allowed'],
  [
    placing({ spreadConstraints: [{ spreadByField: 'region' }] }),
    'spreadConstraints: the cluster spread constraint must be enabled',
  ],
  [
    placing({ spreadConstraints: [{ spreadByLabel: 'a b' }] }),
    'spreadConstraints[0].spreadByLabel: "a b" must consist of',
  ],
  [
    placing({ workloadAffinity: { affinity: { groupByLabelKey: 'a b' } } }),
    'workloadAffinity.affinity.groupByLabelKey: "a b" must',
  ],
  [
    placing({ workloadAffinity: { affinity: { groupByLabelKey: 'a' }, antiAffinity: { groupByLabelKey: 'a' } } }),
    'antiAffinity.groupByLabelKey: must differ',
  ],
  [placing({ spreadConstraints: [{}, {}] }), '[1]: multiple cluster spread constraints are not allowed'],
  [
    placing({ spreadConstraints: [{ spreadByField: 'cluster', spreadByLabel: 'a' }] }),
    'spreadByLabel should not co-exist with spreadByField',
  ],
  [
    placing({ replicaScheduling: { weightPreference: { staticWeightList: [{ targetCluster: {}, weight: 0 }] } } }),
    '[0].weight: must be at least 1',
  ],
])('a policy that breaks a rule is refused by field (%#)', (spec, message) => {
  expect(() => created(spec)).toThrow(message);
});

test('the id and the scheduler cannot be changed', () => {
  const stored = created();
  const update = (draft) => () => afterUpdate(PropagationPolicy, stored, draft, environment);
  expect(update(withMetadata(stored, { labels: {} }))).toThrow('permanent-id is immutable');
  expect(update({ ...stored, spec: { ...stored.spec, schedulerName: 'other' } })).toThrow(
    'the schedulerName should not be updated',
  );
});

test("a claim replaces another kind's, and puts names in labels only where they fit", () => {
  const template = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a', labels: { own: 'label' } } };
  const [wide, long] = [created({}, { name: 'wide' }), created({}, { namespace: 'shop', name: 'n'.repeat(64) })];
  expect(withClaim(template, wide).metadata.labels).toEqual({
    own: 'label',
    'clusterpropagationpolicy.karmada.io/permanent-id': policyIdOf(wide),
    'clusterpropagationpolicy.karmada.io/name': 'wide',
  });
  const reclaimed = withClaim(withClaim(template, wide), long);
  expect(reclaimed.metadata).toEqual({
    name: 'a',
    labels: {
      own: 'label',
      'propagationpolicy.karmada.io/permanent-id': policyIdOf(long),
      'propagationpolicy.karmada.io/namespace': 'shop',
    },
    annotations: {
      'propagationpolicy.karmada.io/name': 'n'.repeat(64),
      'propagationpolicy.karmada.io/namespace': 'shop',
    },
  });
  expect(claimantOf(reclaimed)).toBe(policyIdOf(long));
  expect(withClaim(reclaimed, undefined)).toEqual(template);
});

test('a ServiceImport takes its dependencies along, and graceful failover gets a grace period', () => {
  const resourceSelectors = [{ apiVersion: 'multicluster.x-k8s.io/v1alpha1', kind: 'ServiceImport' }];
  expect(created({ resourceSelectors, failover: { application: { decisionConditions: {} } } }).spec).toMatchObject({
    propagateDeps: true,
    failover: {
      application: { purgeMode: 'Gracefully', gracePeriodSeconds: 600, decisionConditions: { tolerationSeconds: 300 } },
    },
  });
});

test.each([
  [{}, false, 'application failover is set, propagateDeps must be true'],
  [{ decisionConditions: { tolerationSeconds: -1 } }, true, 'tolerationSeconds: must be at least 0'],
  [{ gracePeriodSeconds: 0 }, true, 'must be greater than 0'],
  [{ gracePeriodSeconds: 5, purgeMode: 'Never' }, true, 'only takes effect when purgeMode is Gracefully'],
  [{ statePreservation: { rules: [{ aliasLabelName: 'a b', jsonPath: '{.a}' }] } }, true, 'aliasLabelName: "a b"'],
])('application failover of %j is refused', (application, propagateDeps, message) => {
  const failover = { application: { decisionConditions: {}, ...application } };
  expect(() => created({ propagateDeps, failover })).toThrow(message);
});

test('a misspelt setting is refused', () => {
  const annotations = { 'flotilla.dev/on-release': 'delete' };
  expect(() => created({}, { name: 'all', annotations })).toThrow('must be Keep or Delete');
});

test('a policy that was stored before a rule existed can still be written, but gets no new fault', () => {
  const valid = created();
  const stored = { ...valid, spec: { ...valid.spec, failover: { application: { decisionConditions: {} } } } };
  const update = (draft) => afterUpdate(PropagationPolicy, stored, draft, environment);
  expect(update(withMetadata(stored, { finalizers: [] })).metadata.finalizers).toBeUndefined();
  expect(() => update({ ...stored, spec: { ...stored.spec, resourceSelectors: [] } })).toThrow('at least one selector');
});
