import { describeFields } from '@flotilla/base';
import { formatAmounts } from '@flotilla/kube/resources';
import { expect, test } from 'vitest';
import { chargedAs, chargeOf, FederatedResourceQuota } from './index.ts';

const faultsOf = (spec, name = 'team') =>
  describeFields([...FederatedResourceQuota.validate({ metadata: { name }, spec })]);
const assigning = (...entries) => ({
  overall: { cpu: '2' },
  staticAssignments: entries.map(([clusterName, hard]) => ({ clusterName, hard })),
});

test.each([
  [{ overall: { gpu: 1 } }, 'spec.overall[gpu]: must be a standard resource for quota'],
  [{ overall: { cpu: '-1' } }, 'spec.overall[cpu]: must be greater than or equal to 0'],
  [{ overall: { pods: '500m' } }, 'spec.overall[pods]: must be an integer'],
  [{ overall: { 'requests.nvidia.com/gpu': '0.5' } }, 'must be an integer'],
  [assigning(['a', { cpu: '1500m' }], ['b', { cpu: 1 }]), 'spec.overall[cpu]: overall is less than assignments'],
  [
    assigning(['a', { pods: 1 }]),
    'spec.staticAssignments[0].hard[pods]: assignment resourceName is not exist in overall',
  ],
  [assigning(['a', {}], ['a', {}]), 'spec.staticAssignments[1].clusterName: "a" is listed twice'],
  [assigning(['A b', {}]), 'spec.staticAssignments[0].clusterName: "A b" must'],
])('%j is refused', (spec, fault) => {
  expect(faultsOf(spec)).toContain(fault);
});

test('a quota may be empty or wholly assigned, and its name must fit in a label', () => {
  expect([faultsOf({ overall: {} }), faultsOf(assigning(['a', { cpu: 1 }], ['b', { cpu: '1000m' }]))]).toEqual([
    '',
    '',
  ]);
  expect(faultsOf({ overall: {} }, 'a'.repeat(64))).toBe('metadata.name: must be no more than 63 characters');
});

test.each([
  ['requests.cpu', 'cpu'],
  ['limits.memory', 'limits.memory'],
  ['requests.hugepages-2Mi', 'hugepages-2Mi'],
  ['requests.nvidia.com/gpu', 'nvidia.com/gpu'],
  ['count/pods', 'pods'],
  ['requests.storage', undefined],
  ['count/jobs.batch', undefined],
  ['gold.storageclass.storage.k8s.io/requests.storage', undefined],
])('the key %s is charged as %s', (key, resource) => {
  expect(chargedAs(key)).toBe(resource);
});

test('a set of components is charged whole for each cluster, and exactly', () => {
  const components = [
    { name: 'driver', replicas: 1, replicaRequirements: { resourceRequest: { cpu: '1', memory: '100m' } } },
    { name: 'executor', replicas: 3, replicaRequirements: { resourceRequest: { cpu: '250m' } } },
  ];
  const binding = { metadata: {}, spec: { components, clusters: [{ name: 'a' }, { name: 'b' }] } };
  expect(formatAmounts(chargeOf(binding))).toEqual({ cpu: '3500m', memory: '200m', pods: '8' });
});
