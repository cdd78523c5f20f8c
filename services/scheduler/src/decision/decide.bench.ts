// One decision, on a fleet that is already compiled. docs/scheduling.md has the figures.
import type { Binding } from '@flotilla/kinds/binding';
import type { Cluster } from '@flotilla/kinds/cluster';
import type { Placement, SpreadConstraint } from '@flotilla/kinds/placement';
import { bench } from 'vitest';
import { decide } from './decide.ts';
import { fleetStateOf } from './fleet-state.ts';

const apiEnablements = [{ groupVersion: 'apps/v1', resources: [{ name: 'deployments', kind: 'Deployment' }] }];

const state = fleetStateOf(
  Array.from({ length: 1000 }, (_, index): Cluster => ({
    apiVersion: 'cluster.karmada.io/v1alpha1',
    kind: 'Cluster',
    metadata: { name: `cluster-${index}` },
    spec: { syncMode: 'Push', region: `region-${index % 200}`, provider: `provider-${index % 7}` },
    status: { apiEnablements, resourceSummary: { allocatable: { cpu: 10 + ((index * 7919) % 991), pods: 100_000 } } },
  })),
);

const dynamic: Placement = { replicaScheduling: { weightPreference: { dynamicWeight: 'AvailableReplicas' } } };
const by = (spreadByField: SpreadConstraint['spreadByField'], minGroups: number, maxGroups = 0) => ({
  spreadByField,
  minGroups,
  maxGroups,
});
const spread = (...spreadConstraints: SpreadConstraint[]): Placement => ({ ...dynamic, spreadConstraints });

const CASES: [string, number, Placement, string][] = [
  ['two billion replicas by static weight', 2_000_000_000, { replicaScheduling: {} }, 'Success'],
  ['by dynamic weight', 10_000, dynamic, 'Success'],
  ['3 to 5 regions, up to 10 clusters', 5000, spread(by('region', 3, 5), by('cluster', 3, 10)), 'Success'],
  ['all 200 regions', 200, spread(by('region', 200), by('cluster', 1)), 'Success'],
  ['20 clusters, almost full, in the fewest regions', 19_000, spread(by('region', 1), by('cluster', 1, 20)), 'Success'],
  [
    '300 clusters, almost full, in the fewest regions',
    245_000,
    spread(by('region', 1), by('cluster', 1, 300)),
    'Success',
  ],
  [
    '50 regions and 5 providers',
    5000,
    spread(by('region', 50, 60), by('provider', 5, 5), by('cluster', 1, 100)),
    'Success',
  ],
  [
    'regions and providers that cannot be met',
    9000,
    spread(by('region', 2, 2), by('provider', 2, 2), by('cluster', 1)),
    'Unschedulable',
  ],
];

for (const [name, replicas, placement, expected] of CASES) {
  const resource = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' };
  const spec = { resource, replicas, placement, replicaRequirements: { resourceRequest: { cpu: '1' } } };
  const binding: Binding = {
    apiVersion: 'work.karmada.io/v1alpha2',
    kind: 'ClusterResourceBinding',
    metadata: { name: 'web' },
    spec,
  };
  const { reason, message } = decide(binding, state);
  if (reason !== expected) throw new Error(`${name}: ${message}`);
  bench(name, () => void decide(binding, state), { time: 1000 });
}
