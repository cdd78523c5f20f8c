import { isLegalName } from '@flotilla/kube/schema';
import { expect, test } from 'vitest';
import { copyName, copyOfSlice } from './copy.ts';
import { providerStates, withdrawalCauses } from './withdrawal.ts';

const at = (minute) => new Date(minute * 60_000).toISOString();
const taint = (minute, key = 'down', effect = 'NoExecute') => ({ key, effect, timeAdded: at(minute) });

const cluster = (name, { downAt, taints, remedyActions, deletionTimestamp } = {}) => ({
  metadata: { name, deletionTimestamp },
  spec: { taints },
  status: {
    kubernetesVersion: 'v1.34.0',
    remedyActions,
    conditions: [{ type: 'Ready', status: downAt ? 'False' : 'True', lastTransitionTime: at(downAt ?? 0) }],
  },
});
const dead = (minute) => ({ downAt: minute, taints: [taint(minute)] });

test.each([
  ['not Ready', [{ downAt: 5, taints: [taint(5, 'not-ready', 'NoSchedule')] }, {}, {}], ''],
  ['tainted', [dead(5), {}, {}], 'a'],
  ['half of the fleet', [dead(5), {}], 'a'],
  ['TrafficControl', [{ remedyActions: ['TrafficControl'] }, { remedyActions: ['Other'] }], 'a'],
  ['leaving', [{ deletionTimestamp: at(1) }, {}], 'a'],
  ['most of the fleet at once', [dead(5), dead(5.2), {}], ''],
  ['one that was dead before the outage', [dead(5), dead(60), {}], 'a'],
  ['drained in an outage', [{ downAt: 5, taints: [taint(6, 'flotilla.dev/draining')] }, dead(5), {}], 'a'],
  ['tainted and up in an outage', [dead(5), dead(5), { taints: [taint(6)] }], 'c'],
])('causes for withdrawal: %s', (_, states, expected) => {
  const fleet = states.map((state, index) => cluster('abc'[index], state));
  expect([...withdrawalCauses(fleet).keys()].join('')).toBe(expected);
});

test.each([
  [
    'another has ready endpoints',
    [
      [true, true],
      [false, true],
    ],
    [true, false],
  ],
  [
    'the other has none ready',
    [
      [true, true],
      [false, false],
    ],
    [false, false],
  ],
  [
    'all have a cause',
    [
      [true, true],
      [true, true],
      [true, false],
    ],
    [false, false, true],
  ],
  [
    'one of those answers',
    [
      [true, true, 5],
      [true, true],
    ],
    [true, false],
  ],
])('a provider with a cause is withdrawn unless it has the last ready endpoints: %s', (_, rows, expected) => {
  const providers = rows.map(([, ready, downAt], index) => ({
    cluster: cluster('abc'[index], { downAt }),
    slices: [{ endpoints: [{ addresses: ['10.0.0.1'], conditions: { ready } }] }],
  }));
  const causes = new Map(rows.flatMap(([hasCause], index) => (hasCause ? [['abc'[index], 'a cause']] : [])));
  expect(providerStates(providers, causes).map(({ isWithdrawn }) => isWithdrawn)).toEqual(expected);
});

test("a copy's name is legal, and no other provider's slice can have it", () => {
  const nameOf = (provider, slice) => copyName('MultiClusterService', provider, slice, ['eu', 'eu-west', 'us-east']);
  expect([nameOf('eu', 'west-web'), nameOf('us-east', 'web')]).toEqual(['eu-west-web', 'us-east-web']);
  expect(nameOf('eu-west', 'web')).toMatch(/^[0-9a-f]{16}\.eu-west-web$/);
  const long = ['a', 'b'].map((end) => nameOf('eu', 'x.'.repeat(126) + end));
  expect([long.every(isLegalName), new Set(long).size]).toEqual([true, 2]);
});

test('a copy has nothing that names a thing of its own cluster', () => {
  const kept = { addresses: ['10.0.0.1'], conditions: { ready: true }, hostname: 'web-0', zone: 'west-1' };
  const endpoints = [{ ...kept, nodeName: 'node', targetRef: { name: 'web-0' }, hints: { forZones: [] } }];
  const slice = { metadata: { namespace: 'shop', name: 'web-1', labels: { app: 'web' } }, endpoints };
  const copy = copyOfSlice('ServiceExport', slice, { name: 'copy', service: 'derived-web' });
  expect(copy.endpoints).toEqual([kept]);
  expect(copy.metadata.labels).toEqual({
    'kubernetes.io/service-name': 'derived-web',
    'endpointslice.kubernetes.io/managed-by': 'endpointslice-controller.karmada.io',
  });
});
